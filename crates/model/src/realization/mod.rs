//! The test for network matrices.
