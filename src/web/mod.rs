//! The browser page and its JSON interface.
