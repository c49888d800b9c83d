//! Tests of the program and the public API, in one binary so that they build and link once.

mod assessing;
mod comparing;
mod engines;
mod fitting;
mod judging;
mod rating;
mod reading;
mod real;
mod screening;
mod storage;
mod support;
