//! Division in modular arithmetic, which undoes the multiplications of hashes and checksums.

use crate::value::Width;

/// A number that gives `product` when it is multiplied by `factor` in a type of this width, if there is one.
pub(crate) fn wrapping_quotient(product: i128, factor: i128, width: Width) -> Option<i128> {
    if product.checked_rem(factor)? == 0 {
        return Some(product / factor);
    }
    let twos = factor.trailing_zeros();
    let odd = factor >> twos;
    // Each round of Newton's method doubles the number of low bits that are right.
    let inverse =
        (0..6).fold(odd, |guess, _| guess.wrapping_mul(2i128.wrapping_sub(odd.wrapping_mul(guess))));
    (product.trailing_zeros() >= twos).then(|| width.wrap((product >> twos).wrapping_mul(inverse)))
}

/// The least number that gives `product` when it is multiplied by `factor`, modulo a `modulus` of 2 to 2⁶³.
pub(crate) fn quotient(product: i128, factor: i128, modulus: i128) -> Option<i128> {
    // Euclid's algorithm, with each remainder also as a multiple of `factor`.
    let (mut older, mut newer) = ((modulus, 0), (factor.rem_euclid(modulus), 1));
    while newer.0 != 0 {
        let times = older.0 / newer.0;
        (older, newer) = (newer, (older.0 - times * newer.0, older.1 - times * newer.1));
    }
    let (divisor, multiple) = older;
    let product = product.rem_euclid(modulus);
    (product % divisor == 0).then(|| (product / divisor * multiple).rem_euclid(modulus / divisor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapping_quotient_is_found_exactly_when_there_is_one() {
        for (product, factor) in
            (0..=255u8).flat_map(|product| (1..=255u8).map(move |factor| (product, factor)))
        {
            let found = wrapping_quotient(product.into(), factor.into(), Width::BYTE);
            match found {
                Some(quotient) => assert_eq!((quotient as u8).wrapping_mul(factor), product),
                None => assert!((0..=255u8).all(|quotient| quotient.wrapping_mul(factor) != product)),
            }
        }
    }

    #[test]
    fn a_quotient_is_the_least_that_there_is() {
        for modulus in 2..30 {
            for (product, factor) in
                (-9..30).flat_map(|product| (-9..30).map(move |factor| (product, factor)))
            {
                let least = (0..modulus).find(|quotient| (quotient * factor - product) % modulus == 0);
                assert_eq!(quotient(product, factor, modulus), least);
            }
        }
    }
}
