use super::*;
use crate::model::Lang;

/// Each file is `NAME`, which solves, or `NAME=KIND`.
fn choice(files: &str, solution: Option<&str>) -> Choice {
    let file = |word: &str| {
        let (name, kind) = word.split_once('=').unwrap_or((word, "solves"));
        let body = match kind {
            "empty" => return (name.to_owned(), String::new()),
            "solves" => "cin >> n;".to_owned(),
            "long" => "cin >> n; n += 1 + 2 + 3;".to_owned(),
            "idles" => "cout << 4;".to_owned(),
            "draws" => "cout << rand();".to_owned(),
            "interacts" => "registerInteraction(argc, argv);".to_owned(),
            "loops" => {
                r#"ofstream("a.in") << rand(); system("a.exe"); system("fc a b");"#.to_owned()
            }
            runs => format!(r#"system("{runs}");"#),
        };
        (name.to_owned(), format!("int main() {{ {body} }}"))
    };
    let roles = Roles {
        solutions: Vec::from_iter(solution.map(String::from)),
        ..Roles::default()
    };
    let folder = Folder::of(files.split(' ').map(file).collect());
    let mut choice = Choice::new(roles, folder, Name::of("peak"), true);
    choice.choose();
    choice
}

/// The inputs, the helpers and the solution.
#[track_caller]
fn chosen(files: &str, solution: Option<&str>) -> String {
    let choice = choice(files, solution);
    assert_eq!(choice.question(), None);
    let names = choice.roles.programs().map(|it| it.1);
    let names: Vec<&str> = choice
        .roles
        .format
        .iter()
        .chain(names)
        .map(String::as_str)
        .collect();
    names.join(" ")
}

#[test]
fn roles_come_from_what_programs_do_with_names_as_hints() {
    for (files, expected) in [
        (
            "A.cpp A__Generator.cpp=draws A__Good.cpp",
            "A__Generator.cpp A__Good.cpp A.cpp",
        ),
        ("data.py=draws 暴力.cpp std.cpp", "data.py 暴力.cpp std.cpp"),
        (
            "input.format my.cpp std.cpp notes.cpp",
            "input.format std.cpp my.cpp",
        ),
        (
            "shuju.cpp=draws data.cpp bf.cpp",
            "shuju.cpp bf.cpp data.cpp",
        ),
        ("mk.cpp=draws a.cpp=long b.cpp", "mk.cpp b.cpp a.cpp"),
        (
            "mk.cpp=draws 11.cpp 11tijie.cpp=long",
            "mk.cpp 11tijie.cpp 11.cpp",
        ),
        ("mk.cpp=draws sol.cpp=long wa.cpp", "mk.cpp sol.cpp wa.cpp"),
        ("mk.cpp=draws x.cpp=long peak.cpp", "mk.cpp x.cpp peak.cpp"),
        (
            "mk.cpp=draws a.cpp b.cpp c.cpp=long main.cpp=./a;c.exe",
            "mk.cpp a.cpp c.cpp",
        ),
        (
            "in.format checker.cpp=interacts a.cpp",
            "in.format checker.cpp a.cpp",
        ),
        (
            "mk.cpp=draws a.cpp c.cpp=long run.cpp=./c<a.in>a.ans x.cpp=./a<a.in>a.out",
            "mk.cpp c.cpp a.cpp",
        ),
        (
            "mk.cpp=draws a.cpp c.cpp=long run.cpp=./c>ans.txt x.cpp=./a>out.txt",
            "mk.cpp c.cpp a.cpp",
        ),
        (
            "Cdata.cpp=draws C.cpp CBAOLI.cpp=long run.cpp=./C>ans.txt x.cpp=./CBAOLI>out.txt",
            "Cdata.cpp CBAOLI.cpp C.cpp",
        ),
        (
            "mk.cpp=draws a.cpp c.cpp=long run.cpp=./a>ans.txt x.cpp=./c>correct.txt",
            "mk.cpp c.cpp a.cpp",
        ),
        (
            "mk.cpp=draws t.cpp=long p8292.cpp",
            "mk.cpp t.cpp p8292.cpp",
        ),
        (
            "mk.cpp=draws t.cpp=long n5000.cpp",
            "mk.cpp n5000.cpp t.cpp",
        ),
        ("mk.cpp=draws eval.cpp=long e.cpp", "mk.cpp e.cpp eval.cpp"),
        (
            "f.cpp=idles f_brute.cpp g.cpp g_old.cpp g_gen.cpp=draws",
            "g_gen.cpp g_old.cpp g.cpp",
        ),
        (
            "mk.cpp=draws sol.cpp b.cpp wall.cpp wall_bf.cpp run.cpp=./mk;./sol;./b",
            "mk.cpp b.cpp sol.cpp",
        ),
        (
            "mk.cpp=draws b.cpp=long ok.cpp bf.cpp run.cpp=./mk;./b;./ok",
            "mk.cpp ok.cpp b.cpp",
        ),
        (
            "a.cpp a_bf.cpp b.cpp b_bf.cpp b_gen.cpp=draws",
            "b_gen.cpp b_bf.cpp b.cpp",
        ),
        (
            "a.gen.cpp=empty a_gen.cpp=draws a.cpp bf.cpp",
            "a_gen.cpp bf.cpp a.cpp",
        ),
        (
            "mk.cpp=draws a.cpp bf.cpp checker.cpp run.cpp=./mk;./a;./bf",
            "mk.cpp bf.cpp a.cpp",
        ),
        (
            "mk.cpp=draws a.cpp bf.cpp chk.cpp run.cpp=./mk;./a;./bf;./chk",
            "mk.cpp bf.cpp chk.cpp a.cpp",
        ),
        (
            "e_gen.cpp=draws e_bf.cpp e1.cpp eel.cpp f.cpp",
            "e_gen.cpp e_bf.cpp e1.cpp",
        ),
        (
            "mk.cpp=draws 1.cpp b.cpp std.cpp run.cpp=./mk;./b;./std;exit(1)",
            "mk.cpp std.cpp b.cpp",
        ),
        ("loop.cpp=loops a.cpp bf.cpp", "loop.cpp bf.cpp a.cpp"),
        (
            "x-gen.cpp=draws x-bf.cpp x.cpp y.cpp",
            "x-gen.cpp x-bf.cpp x.cpp",
        ),
        (
            "gen.py=draws good_sum.py good_sum_bf.py",
            "gen.py good_sum_bf.py good_sum.py",
        ),
        ("gen.py=draws good_sum.py bf.py", "gen.py bf.py good_sum.py"),
        (
            "mk.py=draws random_test.py=./a a.py bf.py",
            "mk.py bf.py a.py",
        ),
    ] {
        assert_eq!(chosen(files, None), expected, "{files}");
    }
}

#[test]
fn a_named_solution_takes_only_its_own_problems_files() {
    let contest = "A.cpp A.format B.cpp B_bf.cpp genB.py=draws C.cpp";
    assert_eq!(chosen(contest, Some("A.cpp")), "A.format A.cpp");
    assert_eq!(chosen(contest, Some("B.cpp")), "genB.py B_bf.cpp B.cpp");
    assert_eq!(choice(contest, Some("A.cpp")).unused_reference(), None);
    let unused = choice("A.py A_gen.py=draws dfs.py", None).unused_reference();
    assert_eq!(unused.as_deref(), Some("dfs.py"));
    let tries = "gen.py=draws a.py a_bf.py asolve.py";
    assert_eq!(chosen(tries, Some("asolve.py")), "gen.py a_bf.py asolve.py");
    let unused =
        |name| choice(&format!("gen.py=draws a.py a_bf.py {name}"), Some(name)).unused_reference();
    assert_eq!(
        (unused("new.py"), unused("b.py")),
        (Some("a_bf.py".into()), None)
    );
    let question = choice(contest, None).question().unwrap().render(Lang::En);
    assert!(question.contains("--sol: A.cpp, B.cpp"), "{question}");
}

#[test]
fn every_open_role_is_asked_for_at_once() {
    let files = "gen.cpp=draws gen.py=draws bf.cpp a.cpp b.cpp";
    let question = choice(files, None).question().unwrap().render(Lang::En);
    for part in [
        "--gen: gen.cpp, gen.py",
        "--sol: a.cpp, b.cpp",
        "duipai --gen gen.cpp --sol a.cpp --brute bf.cpp",
    ] {
        assert!(question.contains(part), "{question}");
    }
}

#[test]
fn the_offered_command_compares_solvers_that_share_a_stem() {
    let choice = choice("gen.cpp=draws ant.cpp bee.cc bee.cpp cat.cpp", None);
    let question = choice.question().unwrap().render(Lang::En);
    assert!(
        question.contains("--sol bee.cc --brute bee.cpp"),
        "{question}"
    );
}

#[test]
fn a_reference_that_only_ans_txt_points_to_is_a_guess() {
    for (file, is_a_guess) in [("ans.txt", true), ("a.ans", false), ("std.txt", false)] {
        let files = format!("mk.cpp=draws a.cpp c.cpp run.cpp=./c>{file} x.cpp=./a>out.txt");
        assert_eq!(choice(&files, None).reference_is_a_guess, is_a_guess);
    }
}
