//! The HTML report: the data in the page, the pictures, and the page itself in a browser.

mod browser;
mod models;
mod page;
mod pictures;
mod skeleton;
