//! The subject protocol, for adapters of crates.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use serde_json::{Value, json};

/// A reader's objects, or its refusal.
pub type Objects = Result<Vec<Value>, Box<dyn Error>>;

/// Reads the file that the first argument names. A panic is left alone, and so is a crash.
pub fn serve(read: fn(&[u8]) -> Objects) -> ExitCode {
    let path = env::args_os().nth(1).expect("the argument is a file");
    match read(&fs::read(path).expect("the file can be read")) {
        Ok(objects) => {
            println!("{}", json!({"objects": objects}));
            ExitCode::SUCCESS
        }
        Err(refusal) => {
            eprintln!("{refusal}");
            ExitCode::from(2)
        }
    }
}
