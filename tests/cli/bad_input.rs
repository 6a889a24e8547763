//! Files as people save them read like clean ones, and bad ones get a message.

use crate::support::Folder;

/// The same text as editors and shells save it.
fn variants(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{crlf}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let texts = [
        format!("\u{feff}{crlf}"),
        format!("\n{}\n", text.replace('\n', "  \n\n")),
        text.trim_end().to_owned(),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{3000}"),
    ];
    texts
        .into_iter()
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}

#[test]
fn inputs_formats_and_settings_read_the_same_however_they_were_saved() {
    for input in variants("3 3\n1 1 0\n1 2 1\n2 3 1\n") {
        assert_eq!(
            Folder::new().pipe("solve p3956", &input).exits(0).stdout,
            "5\n"
        );
        Folder::new().pipe("validate p3956", &input).exits(0);
        Folder::new()
            .pipe(
                "validate --format 'm: 1..9, n: 1..9; g[n][3]: 0..m'",
                &input,
            )
            .exits(0);
    }
    let expected = Folder::new()
        .pipe(
            "gen --seed 1 --index 99 --format 'n: 1..9, k: 1..n; a[n]: 1..99'",
            "",
        )
        .stdout;
    let formats = variants("# 格式\nn: 1..9, k: 1..n\na[n]: 1..99\n");
    for (format, settings) in formats
        .into_iter()
        .zip(variants("seed = 1\nformat = \"in.format\"\n"))
    {
        let folder = Folder::new()
            .with("in.format", format)
            .with("duipai.toml", settings);
        assert_eq!(folder.pipe("gen --index 99", "").exits(0).stdout, expected);
    }
}

#[test]
fn a_bad_input_is_refused_with_its_line() {
    for (problem, input, words) in [
        ("p3208", "", "ends before N"),
        (
            "p3208",
            "2 2 2\n0 0\n0",
            "line 3: the input ends before sum",
        ),
        ("p3208", "2 2 11\n", "line 1: P is 11, outside 2..10"),
        ("p3208", "2 3 2\n0 0 0\n0 4 0\n", "no solution"),
        ("p8050", "0 0 1 2 0\n1 2\n", "exactly one cell"),
        ("p8050", "0 0 1 3 0\n1000 999999 1000\n", "no solution"),
        ("p8050", "0 0 1 1 0\n-99999999999999999999\n", "line 2"),
        (
            "p3956",
            "2 2\n1 1 0\n1 1 1\n",
            "line 3: this cell is listed twice",
        ),
        ("p3956", "2 1\n1 x 0\n", "line 2: y should be an integer"),
        (
            "p3956",
            "2 1\n1 1 0\n\x1b[2J",
            "line 3: the input should have ended",
        ),
    ] {
        Folder::new()
            .pipe(&format!("solve {problem}"), input)
            .exits(2)
            .says(words)
            .never_says("\x1b");
        Folder::new()
            .pipe(&format!("validate {problem}"), input)
            .exits(1)
            .says(words);
    }
}

#[test]
fn failure_files_survive_editors_and_damage_is_named() {
    let folder = Folder::new();
    let saved = folder.read(
        folder
            .run("p8050 --solver ignores-k --seed 1")
            .saved_path(0),
    );
    for variant in variants(&saved)
        .into_iter()
        .enumerate()
        .filter(|(at, _)| ![3, 4].contains(at))
    {
        folder.write("saved.json", variant.1);
        folder.run("replay saved.json").exits(1);
    }
    for (damaged, words) in [
        (saved[..saved.len() / 2].to_owned(), "damaged"),
        ("[".repeat(100_000), "damaged"),
        (
            saved.replace("\"version\": 1", "\"version\": 3"),
            "newer duipai",
        ),
        (
            saved.replace("\"time_ms\": 1000", "\"time_ms\": 18446744073709551615"),
            "limits",
        ),
        (saved.replace("\"p8050\"", "\"p1\""), "p1"),
        (saved.replace("999999", "7"), "exactly one cell"),
    ] {
        folder.write("saved.json", damaged);
        folder
            .run("replay saved.json")
            .exits(2)
            .says("saved.json")
            .says(words);
    }
}

#[test]
fn a_slip_on_the_command_line_is_named() {
    for (line, words) in [
        ("p3028", "p3208"),
        ("p3208 --solver none", "not-least"),
        ("p3208 --iter 5", "Did you mean --iters"),
        ("p3208 --shard 5/4 --seed 1", "K from 1 to N"),
        ("p3208 --jobs 0", "--jobs"),
        ("p3208 --time 1e99", "such as 500ms"),
        ("replay none.json", "cannot read none.json"),
        ("gen --format 'n: 1..9; a[m]: 1..9'", "m has not been given"),
    ] {
        assert_eq!(
            Folder::new().run(line).exits(2).says(words).json["status"],
            "error"
        );
    }
}

#[test]
fn a_file_past_its_limit_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.json"))
        .unwrap()
        .set_len(2 << 30)
        .unwrap();
    for line in [
        "replay huge.json",
        "shrink huge.json",
        "gen --format huge.json",
    ] {
        folder.run(line).exits(2).says("larger than the limit");
    }
}
