//! Move tables and verdicts as text, CSV and JSON.
