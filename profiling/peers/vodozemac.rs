//! Two ends of an Olm session, driven as profiling/crypto/outside_peer.h describes.

use std::error::Error;
use std::time::Instant;

use vodozemac::olm::{Account, Message, OlmMessage, Session, SessionConfig};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn deliver(from: &mut Session, to: &mut Session, text: &[u8]) -> Outcome<()> {
    let OlmMessage::Normal(sealed) = from.encrypt(text)? else {
        return Err("the handshake is not over".into());
    };
    let arrived = Message::from_bytes(&sealed.to_bytes())?;
    if to.decrypt(&OlmMessage::Normal(arrived))? != text {
        return Err("a message changed on its way".into());
    }
    Ok(())
}

fn introduce(text: &[u8]) -> Outcome<(Session, Session)> {
    let (alice, mut bob) = (Account::new(), Account::new());
    let prekey = bob.generate_one_time_keys(1).created[0];
    let config = SessionConfig::default();
    let mut outbound = alice.create_outbound_session(config, bob.curve25519_key(), prekey)?;
    let OlmMessage::PreKey(first) = outbound.encrypt(text)? else {
        return Err("the first message has no handshake".into());
    };
    let mut inbound = bob
        .create_inbound_session(config, alice.curve25519_key(), &first)?
        .session;
    deliver(&mut inbound, &mut outbound, text)?;
    Ok((outbound, inbound))
}

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let (takes_turns, text) = (arguments[1] == "ping_pong", arguments[2].as_bytes());
    let (mut alice, mut bob) = introduce(text)?;
    let (mut from, mut to) = (&mut alice, &mut bob);
    for line in std::io::stdin().lines() {
        let calls: u32 = line?.parse()?;
        let start = Instant::now();
        for _ in 0..calls {
            deliver(from, to, text)?;
            if takes_turns {
                (from, to) = (to, from);
            }
        }
        println!("{}", start.elapsed().as_nanos());
    }
    Ok(())
}
