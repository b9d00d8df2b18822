//! What the Lead comes to remember, and what it is told of that.

use MemoryState::{Kept, Lapsed, Proposed, Retired};

use super::*;
use crate::error::{Code, Result};
use crate::key::ChannelId;
use crate::redact::redact;

const FACT: &str = "CSV exports stop at 10,000 rows.";
const SAID: &str = "It seems that the CSV export stops at 10000 rows";
const LEGAL: &str = "C0LEGAL";

impl World {
    async fn with_legal() -> Self {
        let world = Self::unpolled().await;
        world.slack.add_channel(LEGAL, "legal");
        world.set(&[("channels", &format!("{HELP},{LEGAL}"))]).await;
        world.poll().await;
        world
    }

    async fn item_in(&self, channel: &str, user: &str, text: &str) -> ItemKey {
        let ts = self.slack.post(channel, user, text);
        self.poll().await;
        format!("{channel}:{ts}").parse().unwrap()
    }

    fn try_to_propose(&self, text: &str, item: &ItemKey) -> Result<Memory> {
        let ledger = &self.radar.engine().ledger;
        ledger.propose_memory(&redact(text), MemoryTopic::Product, item, self.now())
    }

    /// A person says it, and an agent proposes it.
    async fn proposes(&self, channel: &str, user: &str, text: &str) -> Memory {
        self.try_to_propose(text, &self.item_in(channel, user, text).await).unwrap()
    }

    async fn remembers(&self, text: &str) -> Memory {
        self.decides(MemoryRequest::Add { text: text.into(), topic: MemoryTopic::Product }).await
    }

    async fn decides(&self, request: MemoryRequest) -> Memory {
        self.radar.change_memory(request).await.unwrap()
    }

    fn recalls(&self, text: &str, hidden: &[&str]) -> Vec<String> {
        let hidden: Vec<_> = hidden.iter().copied().map(ChannelId::new).collect();
        let recalled = self.radar.engine().ledger.recall(text, &hidden, 3).unwrap();
        assert!(
            recalled.iter().flat_map(|it| &it.evidence).all(|it| !hidden.contains(&it.channel))
        );
        recalled.into_iter().map(|memory| memory.text).collect()
    }

    async fn memory_states(&self) -> Vec<MemoryState> {
        self.radar.memories().await.unwrap().iter().map(|memory| memory.state).collect()
    }

    async fn purges(&self, channel: &str) {
        let request =
            PurgeRequest { channel: vec![channel.into()], confirm: true, ..Default::default() };
        assert_eq!(self.radar.purge(request).await.unwrap().problem, None);
    }
}

#[tokio::test]
async fn a_proposal_is_kept_once_another_author_bears_it_out() {
    let world = World::new().await;
    assert_eq!(world.proposes(HELP, ANA, FACT).await.state, Proposed);
    assert_eq!(world.proposes(HELP, ANA, FACT).await.state, Proposed);
    assert!(world.recalls(SAID, &[]).is_empty());

    let reworded = "The CSV export stops at 10000 rows";
    let bens = world.item_in(HELP, BEN, SAID).await;
    let answer = world.try_to_propose(reworded, &bens).unwrap();
    assert_eq!((answer.state, &*answer.text, answer.evidence), (Kept, reworded, vec![bens]));
    assert_eq!(world.recalls(SAID, &[]), [FACT]);
    let all = world.radar.memories().await.unwrap();
    assert_eq!((all.len(), all[0].evidence.len(), all[0].by_owner), (1, 3, false));
}

#[tokio::test]
async fn one_person_cannot_pass_for_two() {
    let world = World::new().await;
    world.proposes(HELP, ANA, FACT).await;
    let bens = world.arrives(BEN, QUESTION).await;
    assert_eq!(world.try_to_propose(FACT, &key(&bens)).unwrap().state, Proposed);
    world.replies(&bens, ANA, FACT).await;
    assert_eq!(world.try_to_propose(FACT, &key(&bens)).unwrap().state, Proposed);
}

#[tokio::test]
async fn a_proposal_lapses_and_then_starts_afresh() {
    let world = World::new().await;
    let first = world.proposes(HELP, ANA, FACT).await;
    world.let_pass(TimeDelta::days(29));
    assert_eq!(world.try_to_propose(FACT, &first.evidence[0]).unwrap().state, Proposed);
    world.let_pass(TimeDelta::days(1));
    assert_eq!(world.try_to_propose(FACT, &first.evidence[0]).unwrap().state, Lapsed);
    assert_eq!(world.proposes(HELP, BEN, FACT).await.state, Proposed);
    world.let_pass(TimeDelta::days(30));
    assert_eq!(world.memory_states().await, [Lapsed]);
    assert_eq!(world.decides(MemoryRequest::Restore { id: first.id }).await.state, Kept);
    world.let_pass(TimeDelta::days(400));
    assert_eq!(world.memory_states().await, [Kept]);
}

#[tokio::test]
async fn only_the_owner_brings_back_what_they_retired() {
    let world = World::new().await;
    let id = world.remembers(FACT).await.id;
    world.decides(MemoryRequest::Retire { id }).await;
    for user in [ANA, BEN] {
        assert_eq!(world.proposes(HELP, user, FACT).await.state, Retired);
        let reworded = "No CSV export has more than ten thousand rows";
        assert_eq!(world.proposes(HELP, user, reworded).await.state, Proposed);
    }
    assert!(world.recalls(SAID, &[]).is_empty());
    world.decides(MemoryRequest::Restore { id }).await;
    assert_eq!(world.recalls(SAID, &[]), [FACT]);
    assert_eq!(world.memory_states().await, [Proposed, Kept]);
}

#[tokio::test]
async fn the_owners_edit_is_what_is_recalled() {
    let world = World::new().await;
    let id = world.proposes(HELP, ANA, FACT).await.id;
    let edit = |id, text: &str| MemoryRequest::Edit { id, text: text.into() };
    let edited = world.decides(edit(id, "Ana owns billing.")).await;
    assert_eq!((edited.state, edited.by_owner, edited.lapses_at), (Kept, true, None));
    assert!(world.recalls(SAID, &[]).is_empty());
    assert_eq!(world.recalls("a billing question", &[]), ["Ana owns billing."]);
    assert_eq!(world.remembers("Billing is owned by Ana").await.id, id);

    let other = world.remembers(FACT).await.id;
    for (request, code) in [
        (edit(other, "ana owns billing"), Code::BadRequest),
        (edit(other, ""), Code::BadRequest),
        (edit(99, "Ben owns search"), Code::NotFound),
        (MemoryRequest::Retire { id: 99 }, Code::NotFound),
    ] {
        assert_eq!(world.radar.change_memory(request).await.unwrap_err().code, code);
    }
    assert_eq!(world.recalls(SAID, &[]), [FACT]);
}

#[tokio::test]
async fn a_long_batch_recalls_the_closest_memories_first() {
    let world = World::new().await;
    for text in ["Rows can be pinned.", FACT, "Ana owns billing.", "账单由小王负责", "Ben is away."]
    {
        world.remembers(text).await;
    }
    let filler: String = (0..8000).map(|n| format!("word{n}x ")).collect();
    let batch = format!("\"NEAR(a b) OR * terms: -x ^ \0 {filler} {SAID} NOT (");
    assert_eq!(world.recalls(&batch, &[]), [FACT, "Rows can be pinned."]);
    assert_eq!(world.recalls("请问账单在哪里？", &[]), ["账单由小王负责"]);
    assert_eq!(world.recalls("Ben, Ana: rows, billing, CSV", &[]).len(), 3);
    assert!(world.recalls("", &[]).is_empty());
}

#[tokio::test]
async fn a_memory_that_needs_a_hidden_channel_is_not_recalled_even_after_a_purge() {
    let world = World::with_legal().await;
    world.proposes(LEGAL, ANA, FACT).await;
    world.proposes(HELP, BEN, FACT).await;
    let id = world.proposes(LEGAL, ANA, "The merger closes in May.").await.id;
    world.decides(MemoryRequest::Approve { id }).await;
    world.remembers("Ana owns billing.").await;
    world.proposes(LEGAL, BEN, "Ana owns billing.").await;

    let about = "CSV, the merger and billing";
    assert_eq!(world.recalls(about, &[LEGAL]), ["Ana owns billing."]);
    world.purges(LEGAL).await;
    assert_eq!(world.recalls(about, &[]).len(), 3);
    assert_eq!(world.recalls(about, &[LEGAL]), ["Ana owns billing."]);
    world.proposes(HELP, ANA, FACT).await;
    assert_eq!(world.recalls(SAID, &[LEGAL]), [FACT]);
}

#[tokio::test]
async fn a_purge_takes_the_proposals_that_rest_on_it_alone() {
    let world = World::with_legal().await;
    for channel in [LEGAL, LEGAL, HELP] {
        world.proposes(channel, ANA, FACT).await;
    }
    for _ in 0..2 {
        world.proposes(LEGAL, ANA, "Project zanzibar is secret.").await;
    }
    world.purges(LEGAL).await;
    let left = world.radar.memories().await.unwrap();
    assert_eq!((left.len(), &*left[0].text, left[0].evidence.len()), (1, FACT, 1));
    let file = std::fs::read(world.radar.engine().home.join("ledger.db")).unwrap();
    assert!(!file.windows(7).any(|bytes| bytes == b"anzibar"));
}

#[tokio::test]
async fn open_proposals_are_capped_for_an_item_and_in_all() {
    let world = World::new().await;
    let posts: Vec<_> = (0..21).map(|_| world.slack.post(HELP, ANA, QUESTION)).collect();
    world.poll().await;
    let taken = posts.iter().enumerate().map(|(post, ts)| {
        let wishes = (0..6).map(|n| world.try_to_propose(&format!("Fact {post}.{n}"), &key(ts)));
        wishes.filter(Result::is_ok).count()
    });
    assert_eq!(taken.collect::<Vec<_>>(), [[5; 20].as_slice(), &[0]].concat());
    assert_eq!(world.memory_states().await.len(), 100);
}

#[tokio::test]
async fn the_sample_shows_the_owners_memory() {
    let world = World::new().await;
    world.radar.show_sample(SampleRequest { show: true }).await.unwrap();
    world.remembers(FACT).await;
    world.radar.show_sample(SampleRequest { show: false }).await.unwrap();
    assert_eq!(world.memory_states().await, [Kept]);
}
