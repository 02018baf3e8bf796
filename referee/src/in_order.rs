//! Passes on what several threads finish in the order in which it was asked for, unless that would keep it waiting.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Each item comes with its place, from 0. Places may be left out. An item waits up to `hold` for the earlier ones.
pub(crate) fn forward<T>(items: &Receiver<(usize, T)>, hold: Duration, mut pass_on: impl FnMut(T)) {
    let mut held: BTreeMap<usize, T> = BTreeMap::new();
    let mut held_since: Option<Instant> = None;
    let mut next = 0;
    loop {
        let patience = held_since.map_or(Duration::MAX, |since| hold.saturating_sub(since.elapsed()));
        match items.recv_timeout(patience) {
            Ok((place, item)) => drop(held.insert(place, item)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return held.into_values().for_each(pass_on),
        }
        let is_overdue = held_since.is_some_and(|since| since.elapsed() >= hold);
        while let Some(first) = held.first_entry().filter(|first| is_overdue || *first.key() <= next) {
            next = next.max(first.key() + 1);
            pass_on(first.remove());
        }
        held_since = (!held.is_empty()).then(|| held_since.unwrap_or_else(Instant::now));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn items_that_come_soon_are_put_in_order() {
        let (sender, items) = channel();
        [2, 0, 5, 1].into_iter().for_each(|place| sender.send((place, place)).unwrap());
        drop(sender);
        let mut passed = Vec::new();
        forward(&items, Duration::from_secs(3600), |item| passed.push(item));
        assert_eq!(passed, [0, 1, 2, 5]);
    }

    #[test]
    fn an_item_does_not_wait_for_a_slow_one() {
        let (sender, items) = channel();
        sender.send((1, 1)).unwrap();
        let (mut sender, mut passed) = (Some(sender), Vec::new());
        forward(&items, Duration::from_millis(1), |item| {
            passed.push(item);
            sender.take().into_iter().for_each(|sender| sender.send((0, 0)).unwrap());
        });
        assert_eq!(passed, [1, 0]);
    }
}
