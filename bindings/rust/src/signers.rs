use std::iter::Map;
use std::mem::size_of;
use std::ops::Deref;
use std::{slice, vec};

use crate::ffi::Column;
use crate::Reason;

/// The key or address that signed each row, or `None` for an invalid row. It indexes as a slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recovered<T>(pub(crate) Vec<Option<T>>);

/// The address that signed each transaction or authorization, or why none did. It indexes as a slice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Senders(pub(crate) Vec<Result<[u8; 20], Reason>>);

impl<T> Recovered<T> {
    /// Each row's signer.
    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }
}

impl<T> Deref for Recovered<T> {
    type Target = [Option<T>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> IntoIterator for Recovered<T> {
    type Item = Option<T>;
    type IntoIter = vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Recovered<T> {
    type Item = Option<&'a T>;
    type IntoIter = Map<slice::Iter<'a, Option<T>>, fn(&'a Option<T>) -> Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().map(Option::as_ref)
    }
}

impl Senders {
    /// Each row's signer.
    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }
}

impl Deref for Senders {
    type Target = [Result<[u8; 20], Reason>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl IntoIterator for Senders {
    type Item = Result<[u8; 20], Reason>;
    type IntoIter = vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Senders {
    type Item = Result<&'a [u8; 20], Reason>;
    type IntoIter = Map<
        slice::Iter<'a, Result<[u8; 20], Reason>>,
        fn(&'a Result<[u8; 20], Reason>) -> Self::Item,
    >;

    fn into_iter(self) -> Self::IntoIter {
        self.0
            .iter()
            .map(|each| each.as_ref().map_err(|reason| *reason))
    }
}

/// Room for a result of each row. The library writes N bytes at the start of each, on all its threads,
/// and they become a `T` in that place.
pub(crate) struct Slots<T, const N: usize> {
    items: Vec<T>,
    count: usize,
}

impl<T, const N: usize> Slots<T, N> {
    pub fn new(count: usize) -> Self {
        assert!(size_of::<T>() >= N);
        Self {
            items: Vec::with_capacity(count),
            count,
        }
    }

    pub fn column(&mut self) -> Column {
        Column::to_fill(&mut self.items)
    }

    /// # Safety
    ///
    /// The library must have written every row of the column.
    pub unsafe fn finish(mut self, convert: impl Fn(usize, [u8; N]) -> T) -> Vec<T> {
        for row in 0..self.count {
            let slot = self.items.as_mut_ptr().add(row);
            slot.write(convert(row, slot.cast::<[u8; N]>().read()));
        }
        self.items.set_len(self.count);
        self.items
    }
}
