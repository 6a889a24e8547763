//! The `duipai` command.

fn main() -> std::process::ExitCode {
    duipai::run(std::env::args_os())
}
