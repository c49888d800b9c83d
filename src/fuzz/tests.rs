//! Seeded damage to valid inputs. `FUZZ_CASES=1000000 cargo test fuzz` makes a long run.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{Parser, TARGETS, Target};

const SPLINTERS: &str = "( ) { } [ ] \" \\ , ; : = / . - 0 1 9 255 256 -1 65536 4294967296 99999999999999999999 1e308 null \
                         # -- O-O 1. 1-0 * é ♞ ½ \u{feff} \0 \r \n \t pd= %clk Round";

fn damage(bytes: &mut Vec<u8>, seeds: &[&[u8]], random: &mut ChaCha8Rng) {
    let at = random.random_range(0..=bytes.len());
    let end = bytes.len().min(at + (1 << random.random_range(0..7)) - 1);
    let other = seeds.choose(random).unwrap();
    let from = random.random_range(0..other.len());
    let splinters: Vec<&str> = SPLINTERS.split(' ').collect();
    let (range, patch) = match random.random_range(0..7) {
        0 => (at..end, Vec::new()),
        1 => (at..bytes.len(), Vec::new()),
        2 => (at..at, bytes[at..end].repeat(random.random_range(1..20))),
        3 => (at..end, other[from..other.len().min(from + 40)].to_vec()),
        4 => (at..bytes.len().min(at + 1), vec![random.random()]),
        // A number for a number keeps the syntax, and so reaches the checks behind it.
        5 => {
            let start = (at..bytes.len()).find(|&index| bytes[index].is_ascii_digit()).unwrap_or(at);
            let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (start..start + length, (random.random::<u64>() >> random.random_range(0..64)).to_string().into())
        }
        _ => (at..at, splinters.choose(random).unwrap().as_bytes().to_vec()),
    };
    bytes.splice(range, patch);
}

/// The parser must refuse some of the copies, and panic on none.
fn run(&Parser { seeds, accepts }: &Parser) {
    let cases = std::env::var("FUZZ_CASES").map_or(1000, |cases| cases.parse().unwrap());
    let (mut random, mut refused) = (ChaCha8Rng::seed_from_u64(0), 0);
    for _ in 0..cases {
        let mut bytes = seeds.choose(&mut random).unwrap().to_vec();
        (0..random.random_range(1..4)).for_each(|_| damage(&mut bytes, seeds, &mut random));
        let outcome = std::panic::catch_unwind(|| accepts(&bytes));
        refused += usize::from(
            !outcome.unwrap_or_else(|_| panic!("on the input {:?}", String::from_utf8_lossy(&bytes))),
        );
    }
    assert!(refused > 0);
}

#[test]
fn every_target_accepts_its_seeds() {
    for (name, _) in TARGETS {
        let target = Target::named(name).unwrap();
        for seed in target.seeds() {
            assert!(target.accepts(&seed), "{name}: {}", String::from_utf8_lossy(&seed));
        }
    }
}

#[test]
fn no_parser_panics_on_damaged_input() {
    TARGETS.iter().flat_map(|(_, parsers)| *parsers).for_each(run);
}
