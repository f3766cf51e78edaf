//! Sheets in and out. The modules share a binary so that they link once and run side by side.

mod text_files;
mod workbooks;
