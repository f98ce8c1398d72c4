//! Memory that starts on a cache line.

use std::ops::{Deref, DerefMut};

use aligned_vec::{AVec, ConstAlign};
use bytemuck::Pod;

const CACHE_LINE: usize = 64;

/// A slice that starts on a cache line, so that no vector load straddles two.
#[derive(Clone, PartialEq, Debug)]
pub struct Aligned<T>(AVec<T, ConstAlign<CACHE_LINE>>);

impl<T: Pod> Aligned<T> {
    /// `len` zeros.
    pub fn zeroed(len: usize) -> Self {
        let mut values = AVec::with_capacity(CACHE_LINE, len);
        values.resize(len, T::zeroed());
        Aligned(values)
    }
}

impl<T: Pod> From<&[T]> for Aligned<T> {
    fn from(values: &[T]) -> Self {
        Aligned(AVec::from_slice(CACHE_LINE, values))
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
