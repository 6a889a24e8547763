//! Formats that a validator filters, and generators with drawn arguments.

use crate::programs::{FORMAT, c, summing};
use crate::support::{Folder, needs};

#[test]
fn a_validator_filters_a_loose_format() {
    needs!("gcc");
    let folder = Folder::new()
        .with("brute.c", summing("", ""))
        .with("even.c", summing("", "return sum % 2;"))
        .with("never.c", c("return 1;"))
        .with("sol.c", summing("", "sum += sum % 2;"));
    let line = format!("{FORMAT} --brute brute.c --sol sol.c --seed 1 --iters 100 --validator");
    let run = folder
        .run(&format!("{line} even.c"))
        .exits(0)
        .says("dropped: ");
    assert!(run.count("dropped") > 20 && run.count("cases") + run.count("dropped") == 100);
    folder
        .run(&format!("{line} never.c"))
        .exits(2)
        .says("rejected every input");
}

#[test]
fn a_drawn_argument_shrinks_even_in_an_executable() {
    needs!("gcc");
    let folder = Folder::new()
        .with("gen.c", c(r#"printf("1\n%d\n", atoi(argv[1] + 3));"#))
        .with("brute.c", summing("", ""))
        .with("sol.c", summing("", "sum += most >= 4321;"));
    folder.compile("gen");
    let run =
        folder.run("--gen './gen -n={1..1e6}' --brute brute.c --sol sol.c --seed 1 --iters 50");
    let failure = run.fails("WA");
    assert_eq!(
        (&failure["input"], &failure["validity"]),
        (&"1\n4321\n".into(), &"generator".into())
    );
}

#[test]
fn a_pasted_subscript_gets_a_question() {
    let line = "validate --format 'n: 1..9; 1 <= a_i <= 9'";
    Folder::new().pipe(line, "1\n1\n").exits(0).says("a[n]");
}

#[test]
fn only_strict_validation_minds_white_space() {
    let (folder, line) = (Folder::new(), format!("validate {FORMAT}"));
    folder.pipe(&line, "2\r\n1 2\r\n").exits(0);
    folder
        .pipe(&format!("{line} --strict"), "2\r\n1 2\r\n")
        .exits(1);
    folder
        .pipe(&format!("{line} --strict"), "2\n1 2\n")
        .exits(0);
}
