//! Sixty-four tests at a time, as the bits of a word. Where results fall at random, a branch for each would be slow.

/// A bit for each of the first 64 items that passes a test.
#[inline]
pub fn mask_where<T>(items: &[T], test: impl Fn(&T) -> bool) -> u64 {
    let mut flags = [0u8; 64];
    let mut flag =
        |items: &[T]| flags.iter_mut().zip(items).for_each(|(flag, item)| *flag = test(item).into());
    // With its length known, the loop becomes a few vector instructions.
    match items.first_chunk::<64>() {
        Some(whole) => flag(whole),
        None => flag(items),
    }
    // The product moves the lowest bit of each byte into the top byte.
    let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | gather(bytes))
}

/// The positions of the set bits, from the lowest, each added to `first`.
#[inline]
pub fn ones(first: usize, mut mask: u64) -> impl ExactSizeIterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let position = mask.trailing_zeros() as usize % 64;
        mask &= mask - 1;
        first + position
    })
}

/// The places of the items that pass a test.
#[inline]
pub fn places_where<T>(items: &[T], test: impl Fn(&T) -> bool + Copy) -> impl Iterator<Item = usize> {
    (0..items.len()).step_by(64).flat_map(move |first| ones(first, mask_where(&items[first..], test)))
}

/// The first place of a number among eight.
#[inline(always)]
pub fn place_among(numbers: &[u32; 8], wanted: u32) -> Option<usize> {
    let mut places = 0u32;
    for (place, &number) in numbers.iter().enumerate() {
        places |= u32::from(number == wanted) << place;
    }
    (places != 0).then(|| places.trailing_zeros() as usize)
}

/// How many items pass a test.
#[inline]
pub fn count_where<T>(items: &[T], test: impl Fn(&T) -> bool) -> usize {
    // A stretch's sum fits in a byte, and the compiler adds those up in vector registers.
    let count = |stretch: &[T]| stretch.iter().fold(0u8, |sum, item| sum.wrapping_add(test(item).into()));
    items.chunks(224).map(|stretch| usize::from(count(stretch))).sum()
}
