#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| md_harness::fuzz::transcripts(bytes));
