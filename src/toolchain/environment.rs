//! The variables that a user's program runs with: a judge's, whatever the user's shell exports.

use std::ffi::OsString;

use super::job::Job;
use crate::model::Role;

/// Those of Python are set for every program, since a command line may start Python too.
const FIXED: [(&str, &str); 5] = [
    ("ONLINE_JUDGE", "true"),
    ("LC_ALL", "C.UTF-8"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("PYTHONUTF8", "1"),
];
/// The starts of the names that change how a runtime behaves.
const TUNING: [&str; 14] = [
    "PYTHON",
    "PYPY",
    "JAVA_TOOL_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "_JAVA_OPTIONS",
    "MALLOC_",
    "GLIBC_TUNABLES",
    "LD_BIND_NOW",
    "ASAN_OPTIONS",
    "UBSAN_OPTIONS",
    "RUST_MIN_STACK",
    "GOGC",
    "GODEBUG",
    "LANGUAGE",
];
/// These only say where modules are, and a program may not start without them.
const PLACES: [&str; 3] = ["PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"];

pub fn fixed() -> Vec<(&'static str, OsString)> {
    let mut environment = FIXED.map(|(name, value)| (name, value.into())).to_vec();
    // So that `java Main` finds its classes from the private folder.
    if std::env::var_os("CLASSPATH").is_none()
        && let Ok(here) = std::env::current_dir()
    {
        environment.push(("CLASSPATH", here.into()));
    }
    environment
}

/// What the shims are told.
pub fn for_shims(job: &Job) -> Vec<(&'static str, OsString)> {
    let role = match job.role {
        Role::Solution | Role::Brute | Role::Validator => "reader",
        Role::Generator if job.mentions.generates_and_drives() => "driver",
        _ => "other",
    };
    let mut environment = vec![("DUIPAI_ROLE", role.into())];
    if job.adaptations.reseeds {
        environment.push(("DUIPAI_RESEEDS", "1".into()));
    }
    if job.adaptations.short_rand {
        environment.push(("DUIPAI_SHORT_RAND", "1".into()));
    }
    environment
}

pub fn withheld() -> Vec<OsString> {
    let tunes = |name: &OsString| {
        let name = name.to_string_lossy().to_uppercase();
        TUNING.iter().any(|start| name.starts_with(start)) && !PLACES.contains(&name.as_str())
    };
    let names = std::env::vars_os().map(|(name, _)| name);
    names.filter(tunes).collect()
}
