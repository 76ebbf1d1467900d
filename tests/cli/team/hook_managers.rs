//! Hook_managers.
