//! The compiled part of the Python package. It runs one job of `touchstone::workflow`, given its options as JSON.

mod jobs;
mod options;

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use touchstone::workflow::{Cancel, Error, ErrorKind, Event};

pyo3::create_exception!(touchstone, TouchstoneError, pyo3::exceptions::PyException, "A job has failed.");

/// How often Python looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

fn tell(listener: &Bound<'_, PyAny>, event: Event) -> PyResult<()> {
    match event {
        Event::Progress { stage, done, total } => {
            listener.call_method1("progress", (stage.to_string(), done, total))?
        }
        // Those that limit the result are a part of it.
        Event::Warning(problem) if !problem.limits_result => {
            listener.call_method1("warn", (problem.to_string(),))?
        }
        _ => return Ok(()),
    };
    Ok(())
}

/// Whatever is not the job's own error comes from reading the options.
fn raised(error: anyhow::Error) -> PyErr {
    let has_failed = error.downcast_ref::<Error>().is_some_and(|own| own.kind() != ErrorKind::BadRequest);
    let message = format!("{error:#}");
    if has_failed || error.is::<std::io::Error>() {
        TouchstoneError::new_err(message)
    } else {
        PyValueError::new_err(message)
    }
}

/// Returns the result as JSON. An exception in the listener, or Ctrl-C, stops the job and its engines.
#[pyfunction]
fn run(py: Python<'_>, job: &str, options: &str, listener: &Bound<'_, PyAny>) -> PyResult<String> {
    let options = serde_json::from_str(options).map_err(|error| PyValueError::new_err(error.to_string()))?;
    let (cancel, (sender, events)) = (&Cancel::default(), mpsc::channel());
    let events = Mutex::new(events);
    let next =
        || events.lock().map_or(Err(RecvTimeoutError::Disconnected), |events| events.recv_timeout(POLL));
    std::thread::scope(|scope| {
        let worker =
            scope.spawn(move || jobs::run(job, options, cancel, &mut |event| drop(sender.send(event))));
        let heard = (|| loop {
            match py.detach(next) {
                Ok(event) => tell(listener, event)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
            }
            py.check_signals()?;
        })();
        cancel.cancel();
        let result = py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        heard.and(result.map_err(raised))
    })
}

#[pymodule]
#[pyo3(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("TouchstoneError", module.py().get_type::<TouchstoneError>())?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
