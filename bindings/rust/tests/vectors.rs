//! The crate on the project's bundled vectors. The tests of the GPU are ignored by default: run them
//! with `cargo test -- --ignored`.

use std::future::Future;
use std::sync::Arc;
use std::task::{Poll, Wake};

use k1batch::{Backend, Context, Error, Form, HighS, Options, PublicKey, Reason, Row};

/// A bundled file's rows. The last cell of each is the start of its comment.
struct Table(Vec<Vec<String>>);

impl Table {
    fn load(kind: &str) -> Self {
        let path = format!("{}/../../vectors/{kind}.csv", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(path).unwrap();
        Self(
            text.lines()
                .skip(1)
                .map(|line| line.split(',').map(|cell| cell.replace('"', "")).collect())
                .collect(),
        )
    }

    fn column<T>(&self, index: usize, convert: impl Fn(&str) -> T) -> Vec<T> {
        self.0.iter().map(|row| convert(&row[index])).collect()
    }
}

fn bytes(text: &str) -> Vec<u8> {
    let digits = text.trim_start_matches("0x");
    (0..digits.len())
        .step_by(2)
        .map(|i| u8::from_str_radix(&digits[i..i + 2], 16).unwrap())
        .collect()
}

fn array<const N: usize>(text: &str) -> [u8; N] {
    bytes(text).try_into().unwrap()
}

fn address(text: &str) -> Option<[u8; 20]> {
    bytes(text).try_into().ok()
}

fn number(text: &str) -> u8 {
    text.parse().unwrap()
}

fn verdict(text: &str) -> bool {
    text == "1"
}

fn ecdsa(context: &Context) {
    let rows = Table::load("ecdsa");
    let keys = rows.column(0, |text| PublicKey::new(&bytes(text)));
    for parse in [k1batch::signature_from_der, k1batch::signature_from_lax_der] {
        let signatures = rows.column(2, |text| parse(&bytes(text)).unwrap());
        let valid = context.verify_ecdsa(&rows.column(1, array), &signatures, &keys, HighS::Accept);
        assert_eq!(valid, Ok(rows.column(3, verdict)));
        assert_eq!(parse(&[0x30]), None);
    }
}

fn recovery(context: &Context) {
    let rows = Table::load("recover");
    let (digests, signatures, ids) = (
        rows.column(0, array),
        rows.column(1, array),
        rows.column(2, number),
    );
    let found = context
        .recover_addresses(&digests, &signatures, &ids, HighS::Accept)
        .unwrap();
    assert!(found
        .iter()
        .map(|each| each.copied())
        .eq(rows.column(3, address)));
    assert_eq!(found[..], rows.column(3, address));

    let low = context
        .recover_keys(&digests, &signatures, &ids, HighS::Reject)
        .unwrap();
    assert!(low.iter().flatten().count() < found.iter().flatten().count());
    let keys: Vec<[u8; 65]> = low.iter().map(|key| *key.unwrap_or(&[0; 65])).collect();
    let short: Vec<[u8; 33]> = keys
        .iter()
        .map(|key| {
            std::array::from_fn(|i| {
                if i == 0 {
                    key[0] / 2 + key[64] % 2
                } else {
                    key[i]
                }
            })
        })
        .collect();
    let expected = Ok(low.iter().map(|key| key.is_some()).collect());
    assert_eq!(
        context.verify_ecdsa(&digests, &signatures, &keys, HighS::Reject),
        expected
    );
    assert_eq!(
        context.verify_ecdsa(&digests, &signatures, &short, HighS::Reject),
        expected
    );
}

fn schnorr_and_tweaks(context: &Context) {
    let mut rows = Table::load("schnorr");
    let valid = context.verify_schnorr_messages(
        &rows.column(1, bytes),
        &rows.column(2, array),
        &rows.column(0, array),
    );
    assert_eq!(valid, Ok(rows.column(3, verdict)));
    rows.0.retain(|row| row[1].len() == 64);
    let valid = context.verify_schnorr::<32>(
        &rows.column(1, array),
        &rows.column(2, array),
        &rows.column(0, array),
    );
    assert_eq!(valid, Ok(rows.column(3, verdict)));
    let rows = Table::load("tweak");
    let [internal, tweaks, output] = [0, 1, 2].map(|index| rows.column(index, array));
    let valid = context.check_tweaks(&internal, &tweaks, &output, &rows.column(3, number));
    assert_eq!(valid, Ok(rows.column(4, verdict)));
}

#[test]
fn one_row_at_a_time() {
    for row in Table::load("ecdsa").0 {
        let signature = k1batch::signature_from_der(&bytes(&row[2])).unwrap();
        let valid =
            k1batch::verify_ecdsa_one(&array(&row[1]), &signature, &bytes(&row[0]), HighS::Accept);
        assert_eq!(valid, Ok(verdict(&row[3])));
    }
    for row in Table::load("recover").0 {
        let (digest, signature, id) = (array(&row[0]), array(&row[1]), number(&row[2]));
        let found = k1batch::recover_address_one(&digest, &signature, id, HighS::Accept);
        assert_eq!(found, Ok(address(&row[3])));
        let key = k1batch::recover_key_one(&digest, &signature, id, HighS::Accept).unwrap();
        let valid =
            k1batch::verify_ecdsa_one(&digest, &signature, &key.unwrap_or([0; 65]), HighS::Accept);
        assert_eq!(valid, Ok(address(&row[3]).is_some()));
    }
    for row in Table::load("schnorr").0 {
        let valid = k1batch::verify_schnorr_one(&bytes(&row[1]), &array(&row[2]), &array(&row[0]));
        assert_eq!(valid, Ok(verdict(&row[3])));
    }
    for row in Table::load("tweak").0 {
        let valid = k1batch::check_tweak_one(
            &array(&row[0]),
            &array(&row[1]),
            &array(&row[2]),
            number(&row[3]),
        );
        assert_eq!(valid, Ok(verdict(&row[4])));
    }
    assert!(k1batch::verify_schnorr_one(&[0; 65_537], &[0; 64], &[0; 32]).is_err());
    assert_eq!(k1batch::one_info().faults, 0);
}

#[test]
fn the_scalar_engine_ranks_by_its_speed() {
    use k1batch::Engine;
    let options = Options {
        backend: Backend::Cpu,
        max_cpu_engine: Some(Engine::Scalar),
        ..Default::default()
    };
    let engine = Context::with_options(options)
        .unwrap()
        .info()
        .unwrap()
        .cpu_engine;
    assert_eq!(engine, Engine::Scalar);
    assert!(Engine::Libsecp256k1 < engine && engine < Engine::Avx2);
    assert!(matches!(
        k1batch::one_info().engine,
        Engine::Scalar | Engine::Ifma
    ));
}

fn senders(context: &Context) {
    let rows = Table::load("ethereum");
    let transactions = rows.column(0, bytes).into_iter().collect();
    let found = context
        .ethereum_senders(&transactions, 1, HighS::Reject)
        .unwrap();
    assert!(found
        .iter()
        .map(|each| each.ok().copied())
        .eq(rows.column(1, address)));
    let unknown = rows.column(2, |comment| comment.contains("unknown type"));
    assert!(found
        .iter()
        .map(|each| each == Err(Reason::UnknownType))
        .eq(unknown));
    assert_eq!(
        context
            .senders_of(&rows.column(0, bytes), 1, HighS::Reject)
            .as_ref(),
        Ok(&found)
    );
    assert_eq!(found[0].ok(), address(&rows.0[0][1]));
    let all: Result<Vec<_>, _> = found.into_iter().collect();
    let error: Box<dyn std::error::Error> = all.unwrap_err().into();
    assert_eq!(error.to_string(), "the encoding is malformed");
}

/// Those that the comment of a transaction names.
fn authorities_in(comment: &str) -> Vec<Result<[u8; 20], Reason>> {
    let names = comment.split("with the authorities").nth(1).unwrap_or("");
    let authority = |name| {
        if name == "none" {
            Err(Reason::WrongChain)
        } else {
            Ok(array(name))
        }
    };
    names.split_whitespace().map(authority).collect()
}

fn authorities(context: &Context) {
    let mut count = 0;
    for row in Table::load("ethereum")
        .0
        .iter()
        .filter(|row| !row[1].is_empty())
    {
        let raw = bytes(&row[0]);
        let found = context
            .authorities(&k1batch::authorizations(&raw).unwrap(), 1)
            .unwrap();
        assert_eq!(found[..], authorities_in(&row[2]));
        count += found.len();
    }
    assert!(count > 0);
}

#[test]
fn a_bodys_transactions_are_found_in_place() {
    let wrapped = |base: u8, content: &[u8]| {
        let size = u16::try_from(content.len()).unwrap().to_be_bytes();
        let size = &size[usize::from(size[0] == 0)..];
        [&[base + 55 + size.len() as u8], size, content].concat()
    };
    let raw = Table::load("ethereum").column(0, bytes);
    let list = wrapped(0xc0, &[raw[0].clone(), wrapped(0x80, &raw[2])].concat());
    let body = wrapped(0xc0, &[&list[..], &[0xc0]].concat());
    let found = k1batch::split(&body, Form::Body).unwrap();
    assert_eq!(found, [&raw[0], &raw[2]]);
    assert!(body.as_ptr_range().contains(&found[1].as_ptr()));
    assert_eq!(k1batch::split(&list, Form::List), Ok(found));
    assert_eq!(k1batch::split(&body, Form::Block), Err(Error::BAD_RLP));
    assert_eq!(k1batch::authorizations(&[]), Err(Error::BAD_RLP));
}

/// On a thread of its own, so it takes only what an executor could spawn.
fn spawn(task: impl Future<Output = ()> + Send + 'static) -> std::thread::JoinHandle<()> {
    struct Unpark(std::thread::Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    std::thread::spawn(|| {
        let waker = Arc::new(Unpark(std::thread::current())).into();
        let mut task = Box::pin(task);
        while task
            .as_mut()
            .poll(&mut std::task::Context::from_waker(&waker))
            == Poll::Pending
        {
            std::thread::park();
        }
    })
}

fn awaited_batches_that_outlive_their_owner(context: Arc<Context>) {
    let tasks = [(); 3].map(|()| {
        let mut batch = context.shared_batch().unwrap();
        spawn(async move {
            for row in Table::load("ethereum").0 {
                batch.clear().unwrap();
                let raw = bytes(&row[0]);
                let (sender, others) = batch
                    .add_transaction_with_authorities(&raw, 1, HighS::Reject)
                    .unwrap();
                let again = batch.add_transaction(&raw, 1, HighS::Reject).unwrap();
                drop(batch.submit().unwrap());
                let results = batch.submit().unwrap().await.unwrap();
                let signer = |row| results.signer(row).unwrap();
                assert_eq!(
                    (signer(sender).ok(), signer(again)),
                    (address(&row[1]), signer(sender))
                );
                assert_eq!(signer(sender) == Err(Reason::HighS), row[2] == "a high s");
                assert!(
                    row[1].is_empty() || others.into_iter().map(signer).eq(authorities_in(&row[2]))
                );
            }
        })
    });
    drop(context);
    tasks.into_iter().for_each(|task| task.join().unwrap());
}

fn a_batch_from_four_threads(context: &Context) {
    let mut batch = context.batch().unwrap();
    let add = |kind: &str, row: &[String]| match kind {
        "ecdsa" => {
            let signature = k1batch::signature_from_der(&bytes(&row[2])).unwrap();
            (
                batch.add_ecdsa(&array(&row[1]), &signature, &bytes(&row[0]), HighS::Accept),
                3,
            )
        }
        "recover" => (
            batch.add_recover(
                &array(&row[0]),
                &array(&row[1]),
                number(&row[2]),
                HighS::Accept,
            ),
            3,
        ),
        "schnorr" => (
            batch.add_schnorr(&bytes(&row[1]), &array(&row[2]), &array(&row[0])),
            3,
        ),
        _ => (
            batch.add_tweak(
                &array(&row[0]),
                &array(&row[1]),
                &array(&row[2]),
                number(&row[3]),
            ),
            4,
        ),
    };
    let answers: Vec<(Row, String)> = std::thread::scope(|scope| {
        let threads = ["ecdsa", "recover", "schnorr", "tweak"].map(|kind| {
            scope.spawn(move || {
                let rows = Table::load(kind).0.into_iter();
                rows.map(|row| {
                    let (added, answer) = add(kind, &row);
                    (added.unwrap(), row[answer].clone())
                })
                .collect::<Vec<_>>()
            })
        });
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    });
    let results = batch.submit().unwrap().wait().unwrap();
    for (row, answer) in &answers {
        let sender = (answer.len() == 40).then(|| array(answer));
        assert_eq!(
            results.is_valid(*row),
            Ok(verdict(answer) || sender.is_some())
        );
        assert_eq!(results.address(*row), Ok(sender));
        assert_eq!(results.key(*row).unwrap().is_some(), sender.is_some());
    }
    assert!(results.is_valid(Row(answers.len())).is_err());
    batch.clear().unwrap();
    assert!(batch.add_schnorr(&[0; 65_537], &[0; 64], &[0; 32]).is_err());
    assert!(batch.submit().is_err());
}

fn every_check_on(backend: Backend) {
    let context = Context::with_options(Options {
        backend,
        ..Options::default()
    })
    .unwrap();
    for test in [
        ecdsa,
        recovery,
        schnorr_and_tweaks,
        senders,
        authorities,
        a_batch_from_four_threads,
    ] {
        test(&context);
    }
    let info = context.info().unwrap();
    assert_eq!(
        (info.backend, info.gpu_rows > 0),
        (backend, backend == Backend::Cuda)
    );
    awaited_batches_that_outlive_their_owner(Arc::new(context));
}

#[test]
fn every_check_on_the_cpu() {
    every_check_on(Backend::Cpu);
}

#[test]
#[ignore = "needs a GPU"]
fn every_check_on_the_gpu() {
    every_check_on(Backend::Cuda);
}

#[test]
fn errors_are_never_verdicts() {
    let context = Context::new().unwrap();
    assert_eq!(
        context.verify_schnorr(&[[]], &[], &[[0; 32]]),
        Err(Error::Lengths)
    );
    assert_eq!(
        context.verify_ecdsa::<PublicKey>(&[], &[], &[], HighS::Accept),
        Ok(vec![])
    );
    let error = context
        .verify_schnorr(&[[0; 65_537]], &[[0; 64]], &[[0; 32]])
        .unwrap_err();
    assert!(error.to_string().contains("65,536"));
    let missing = Options {
        backend: Backend::Cuda,
        device: 999,
        ..Options::default()
    };
    assert!(Context::with_options(missing).unwrap_err().means_no_gpu());
}

#[test]
fn the_options_and_the_self_test() {
    let open = |timeout_ms| {
        Context::with_options(Options {
            timeout_ms,
            gpu_min_rows: 1 << 40,
            ..Options::default()
        })
    };
    assert!(open(Some(0)).unwrap_err().to_string().contains("config"));
    let context = open(Some(5000)).unwrap();
    context.self_test().unwrap();
    context
        .verify_schnorr(&[[0; 32]; 9000], &vec![[0; 64]; 9000], &[[0; 32]; 9000])
        .unwrap();
    assert_eq!(context.info().unwrap().gpu_rows, 0);
}

fn lacks(backend: Backend, feature: &str) -> bool {
    let opened = Context::with_options(Options {
        backend,
        ..Options::default()
    });
    matches!(opened, Err(error) if error.to_string().contains(&format!("feature `{feature}`")))
}

#[test]
#[ignore = "needs there to be no installed library"]
fn what_is_absent_is_named() {
    assert_eq!(lacks(Backend::Cuda, "cuda"), !cfg!(feature = "cuda"));
    assert_eq!(
        lacks(Backend::Reference, "reference"),
        !cfg!(feature = "reference")
    );
}

#[test]
fn the_stated_stacks_are_enough_in_any_profile() {
    let context = Context::new().unwrap();
    let mut signature = [0; 64];
    (signature[31], signature[63]) = (1, 1);
    let on_stack = |kib: usize, work: &(dyn Fn() -> bool + Sync)| {
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().stack_size(kib << 10);
            assert!(builder.spawn_scoped(scope, work).unwrap().join().unwrap());
        });
    };
    on_stack(128, &|| {
        k1batch::recover_key_one(&[1; 32], &signature, 0, HighS::Accept)
            .unwrap()
            .is_some()
    });
    for count in [1, 2, 40] {
        on_stack(32, &|| {
            let (digests, signatures) = (vec![[1; 32]; count], vec![signature; count]);
            context
                .recover_addresses(&digests, &signatures, &vec![0; count], HighS::Accept)
                .is_ok()
        });
    }
}

#[test]
fn hashes() {
    let context = Context::new().unwrap();
    let items = ["", "03c101", "03c5c101c0c0c0"].map(bytes);
    let digests = context.keccak256(&items).unwrap();
    assert_eq!(
        digests[0],
        array("c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470")
    );
    assert_ne!(digests[1], digests[2]);
    assert_eq!(
        context.transaction_hashes(&items).unwrap(),
        [digests[0], digests[1], digests[1]]
    );
}
