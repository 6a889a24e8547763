//! Sources that only Python 2 compiles. The shims are written for Python 3, so these get only a guard.

use std::sync::LazyLock;

use regex::Regex;

use super::python::{compiles, find_interpreter};
use crate::model::{Error, Result, Role, msg};
use crate::toolchain::job::{Built, Job};
use crate::toolchain::tool::Tool;
use crate::toolchain::{Builder, Variant};

const NAMES: [&str; 3] = ["python2", "python2.7", "pypy2"];

/// A slip in a source for Python 3, such as mixed tabs, may compile as Python 2 too.
static IDIOM: LazyLock<Regex> = LazyLock::new(|| {
    let idiom = r"(?m)(?:^|[:;])\s*print(?:\s+[^(\s]|\s*['\x22>])|\b(?:raw_input|xrange)\b";
    Regex::new(idiom).expect("a fixed pattern")
});

/// Runs a script with the usual calls stopped that start a program or write outside its private folder. A generator's
/// `random` follows the case's seed.
const RUN: &str = "import __builtin__, io, os, random, sys
def refuse(*args, **named): sys.exit('a Python 2 script may not start programs or change other files')
for name in dir(os):
    if name.startswith(('popen', 'spawn', 'exec', 'fork', 'startfile', 'remove', 'unlink', 'rename', 'rmdir', 'chdir')):
        setattr(os, name, refuse)
os.system = lambda command: 0 if command.lower().startswith(('pause', 'cls', 'clear')) else refuse()
def guarded(real, here=os.path.join(os.getcwd(), '')):
    def opened(name, mode='r', *args, **named):
        writes = isinstance(name, basestring) and set(mode) & set('wa+')
        if writes and not os.path.abspath(name).startswith((here, '/dev/')): refuse()
        return real(name, mode, *args, **named)
    return opened
__builtin__.open = guarded(open)
io.open = guarded(io.open)
if sys.argv[1] == 'generator':
    seed, own = int(os.environ['DUIPAI_SEED']), random.seed
    random.seed = lambda a=None: own(seed if a is None or 'DUIPAI_RESEEDS' in os.environ else a)
    random.seed()
del sys.argv[:2]
sys.path[0] = os.path.dirname(sys.argv[0])
sys.modules['duipai_guard'] = sys.modules['__main__']
main = sys.modules['__main__'] = type(sys)('__main__')
main.__file__ = sys.argv[0]
execfile(sys.argv[0], main.__dict__)";

/// `None` if no Python 2 is installed, or the source is not for that either.
pub fn build(builder: &Builder, job: &Job) -> Result<Option<Built>> {
    let needs_shims = job.mentions.launches > 0 || job.mentions.reaches_out;
    if needs_shims || !IDIOM.is_match(&job.text) {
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
    let mode = if job.role == Role::Generator {
        "generator"
    } else {
        "other"
    };
    // Without `-B`, a module that it imports would leave a `.pyc` in the user's folder.
    let mut command = python.command(["-B", "-c", RUN, mode]);
    command.push(job.spec.path.clone().into());
    Ok(Some(Built {
        command,
        recipe: vec![python.path.into()],
        entries: vec![entry],
        ..Built::default()
    }))
}
