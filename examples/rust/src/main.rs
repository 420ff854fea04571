//! Verifies the signatures of Nostr events in a batch. Run it with: cargo run

struct Event {
    /// A relay must compute this from the event's content, and not take it as stated.
    id: [u8; 32],
    signature: [u8; 64],
    key: [u8; 32],
}

fn unhex<const N: usize>(hex: &str) -> [u8; N] {
    std::array::from_fn(|i| u8::from_str_radix(&hex[2 * i..][..2], 16).unwrap())
}

fn main() -> k1batch::Result<()> {
    let event = Event {
        id: unhex("709b55bd3da0f5a838125bd0ee20c5bfdd7caba173912d4281cae816b79a201b"),
        signature: unhex(
            "0c0b1a4b209b91a250b755399f0fc522204b5be3b8ebbcb8023748b31387b3f4\
             087f425080205a970d72100aff077d8696d354a8bc884cec1db447c66cb1ca51",
        ),
        key: unhex("f9cb7c47cefb7d35f02f8dc44d4c660629dcf1eadbb662113e3035697062bfef"),
    };
    let forged = Event {
        id: [1; 32],
        ..event
    };

    let context = k1batch::Context::new()?;
    let mut batch = context.batch()?;
    let add = |event: &Event| batch.add_schnorr(&event.id, &event.signature, &event.key);
    let rows = [add(&event)?, add(&forged)?];
    let in_flight = batch.submit()?; // Other work can go here.
    let results = in_flight.wait()?;
    println!(
        "{:?}",
        [results.is_valid(rows[0])?, results.is_valid(rows[1])?]
    );
    Ok(())
}
