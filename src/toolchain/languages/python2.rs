//! Sources that only Python 2 compiles. The shims are written for Python 3, so these get none.

use std::ffi::OsString;

use super::python::{compiles, find_interpreter};
use crate::model::{Error, Result, Role, msg};
use crate::toolchain::job::{Built, Job};
use crate::toolchain::tool::Tool;
use crate::toolchain::{Builder, Variant};

const NAMES: [&str; 3] = ["python2", "python2.7", "pypy2"];

/// `random.seed()` would otherwise ask the system, and no seed would give the same input twice.
const RUN_SEEDED: &str = "import os, random, runpy, sys
seed, own = int(os.environ['DUIPAI_SEED']), random.seed
random.seed = lambda a=None: own(seed if a is None or 'DUIPAI_RESEEDS' in os.environ else a)
random.seed()
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name='__main__')";

/// `None` if no Python 2 is installed, or the source is not for that either.
pub fn build(builder: &Builder, job: &Job) -> Result<Option<Built>> {
    // Only the shims could keep such a script from starting programs or changing the user's files.
    if job.mentions.launches > 0 || job.mentions.reaches_out {
        return Ok(None);
    }
    let checked = find_interpreter(builder, &NAMES).and_then(|path| {
        let python = Tool::find(&[&path.to_string_lossy()], msg!("install.python"))?;
        let entry = builder.compiled(job, std::slice::from_ref(&python.version), |folder| {
            compiles(
                builder,
                job,
                python.command(["-ES"]),
                &job.spec.path,
                folder,
            )
        })?;
        Ok((python, entry))
    });
    let (python, entry) = match checked {
        Err(Error::Refused(_)) => return Ok(None),
        checked => checked?,
    };
    if matches!(job.variant, Variant::Taped | Variant::Traced) {
        return Err(msg!("tape.unsupported").into());
    }
    builder.warn(msg!("port.python_2", name = job.spec.text));
    // Without `-B`, a module that it imports would leave a `.pyc` in the user's folder.
    let mut command = python.command(["-B"]);
    if job.role == Role::Generator {
        command.extend(["-c", RUN_SEEDED].map(OsString::from));
    }
    command.push(job.spec.path.clone().into());
    Ok(Some(Built {
        command,
        recipe: vec![python.path.into()],
        entries: vec![entry],
        ..Built::default()
    }))
}
