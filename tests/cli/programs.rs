//! Small programs for one problem: print the sum of up to eight numbers below 100. They are in C,
//! which builds fastest.

use crate::support::Folder;

/// The least input on which [`wrong`] fails.
pub const LEAST: &str = "1\n90\n";
pub const FORMAT: &str = "--format 'n: 1..8; a[n]: 0..99'";

pub fn c(body: &str) -> String {
    let includes = ["assert", "stdio", "stdlib", "string", "time", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"));
    format!(
        "{}int main(int argc, char **argv) {{\n{body}\nreturn 0;\n}}\n",
        includes.concat()
    )
}

pub const PRINT_INPUT: &str = r#"int n = rand() % 8 + 1; printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 100, n ? ' ' : '\n');"#;

/// Twenty numbers, always.
pub const FIXED: &str = r#"srand(atoi(argv[1])); puts("20"); for (int i = 0; i < 20; i++) printf("%d%c", rand() % 100, i < 19 ? ' ' : '\n');"#;

pub fn generator(first: &str) -> String {
    c(&format!("{first}\n{PRINT_INPUT}"))
}

/// Runs `first`, reads the input into `sum` and `most`, runs `then`, and prints the sum.
pub fn summing(first: &str, then: &str) -> String {
    c(&format!(
        r#"{first}
        int n, sum = 0, most = 0, value;
        if (scanf("%d", &n) != 1) return 0;
        for (int i = 0; i < n && scanf("%d", &value) == 1; i++) sum += value, most = value > most ? value : most;
        {then}
        printf("%d\n", sum);"#
    ))
}

/// The least that a checker has to do.
pub const REJECTS_NONSENSE: &str =
    r#"int said; if (fscanf(fopen(argv[2], "r"), "%d", &said) != 1) return 1;"#;

pub const BUG: &str = "sum += most >= 90;";

/// Adds one to `sum` in a process whose parent is a copy of itself.
#[cfg(target_os = "linux")]
pub const IS_FORKED: &str = r#"char link[64], parent[999] = "", own[999] = ""; sprintf(link, "/proc/%d/exe", getppid());
        readlink(link, parent, 998); readlink("/proc/self/exe", own, 998); sum += !strcmp(parent, own);"#;

pub fn right() -> String {
    summing("/* mended */", "")
}

pub fn wrong() -> String {
    summing("", BUG)
}

/// A generator and a brute, under names that duipai finds by itself.
pub fn problem() -> Folder {
    Folder::new()
        .with("gen.c", generator("srand(atoi(argv[1]));"))
        .with("brute.c", summing("", ""))
}

pub fn solved_by(solution: String) -> Folder {
    problem().with("sol.c", solution)
}

/// A problem given by a format, for sums of up to `limit` numbers.
pub fn up_to(limit: &str, brute: String, solution: String) -> Folder {
    Folder::new()
        .with("input.format", format!("n: 1..{limit}; a[n]: 0..99"))
        .with("brute.c", brute)
        .with("sol.c", solution)
}

/// A brute that gives up above so many numbers.
pub fn brute_up_to(most: u32) -> String {
    summing("", &format!("if (n > {most}) abort();"))
}
