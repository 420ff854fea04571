//! The constants of k1batch.h that this crate uses, without their `K1B_`.

macro_rules! constants {
    ($($name:ident = $value:literal,)*) => {
        $(pub const $name: i32 = $value;)*
        #[cfg(test)]
        const ALL: &[(&str, i32)] = &[$((stringify!($name), $value)),*];
    };
}

constants! {
    OK = 0,
    ERROR_BAD_RLP = 31,
    ERROR_NO_ROOM = 32,
    ERROR_BUILT_WITHOUT_CUDA = 40,
    ERROR_NO_DRIVER = 41,
    ERROR_NO_DEVICE = 43,
    ERROR_STATIC_PROGRAM = 48,
    ERROR_BUILT_WITHOUT_LIBSECP256K1 = 50,
    BACKEND_AUTO = 0,
    BACKEND_CUDA = 1,
    BACKEND_CPU = 2,
    BACKEND_REFERENCE = 3,
    ENGINE_BEST = 0,
    ENGINE_LIBSECP256K1 = 1,
    ENGINE_SCALAR = 4,
    ENGINE_AVX2 = 2,
    ENGINE_IFMA = 3,
    HIGH_S_ACCEPT = 1,
    HIGH_S_REJECT = 2,
    FORM_BLOCK = 1,
    FORM_BODY = 2,
    FORM_LIST = 3,
    FORM_LOOSE_BLOCK = 4,
    FORM_LOOSE_BODY = 5,
    REASON_NONE = 0,
    REASON_MALFORMED = 1,
    REASON_UNKNOWN_TYPE = 2,
    REASON_WRONG_CHAIN = 3,
    REASON_BAD_SIGNATURE = 4,
    REASON_TOO_LARGE = 5,
    REASON_HIGH_S = 6,
    REASON_LAST_NONCE = 7,
}

#[test]
fn they_are_the_headers() {
    let header = include_str!("../source/include/k1batch.h");
    let words: Vec<_> = header.split([' ', ',', '\n']).collect();
    let stated: Vec<(&str, i32)> = words
        .windows(3)
        .filter(|each| each[1] == "=")
        .filter_map(|each| Some((each[0].strip_prefix("K1B_")?, each[2].parse().ok()?)))
        .collect();
    for each in ALL {
        assert!(stated.contains(each), "{each:?} is not in the header");
    }
    for each in &stated {
        let is_needed = !each.0.starts_with("ERROR_") && !each.0.starts_with("CALL_");
        assert!(!is_needed || ALL.contains(each), "{each:?} is missing");
    }
}
