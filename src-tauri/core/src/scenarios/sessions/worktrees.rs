//! A worktree goes when it has no further use, and never with work that is not pushed.

use std::path::PathBuf;

use super::*;

#[tokio::test]
async fn work_that_is_not_pushed_outlasts_a_merge_and_dismiss() {
    let shop = Shop::new(Fixer::default()).await;
    let (_, id) = shop.fixed().await;
    let session = shop.session(id).await;
    let (folder, branch) = (session.worktree.unwrap(), &session.fixes[0].branch);
    let git = |args: &[&str]| shop.hosted.in_clone(&[&["-C", &*folder], args].concat());
    let notes = PathBuf::from(&folder).join("notes.txt");
    let stays = async || {
        shop.radar.dismiss_session(SessionRequest { id }).await.unwrap();
        until(async || shop.session(id).await.is_kept).await;
        assert!(notes.exists());
    };
    std::fs::write(&notes, "The owner's own").unwrap();
    shop.github.merge(FIRST_PR);
    shop.poll_later().await;
    until(async || shop.session(id).await.is_kept).await;
    stays().await;
    git(&["add", "."]);
    git(&["commit", "--message=Take notes"]);
    stays().await;
    git(&["switch", "--detach"]);
    git(&["branch", "--force", branch, "HEAD~"]);
    stays().await;

    git(&["push", "origin", "HEAD:refs/heads/notes"]);
    shop.radar.dismiss_session(SessionRequest { id }).await.unwrap();
    until(async || shop.session(id).await.worktree.is_none()).await;
    assert!(!PathBuf::from(&folder).exists() && shop.hosted.worktrees() == 0);
}

#[tokio::test]
async fn a_session_goes_on_after_its_worktree_is_gone() {
    let shop =
        Shop::new(Fixer::default().on("One more", Fixer::committing("more.txt", "More"))).await;
    let (_, id) = shop.fixed().await;
    shop.radar.dismiss_session(SessionRequest { id }).await.unwrap();
    until(async || shop.session(id).await.worktree.is_none()).await;
    shop.tell(id, "One more, please").await;
    std::fs::remove_dir_all(shop.ends(id, SessionState::Idle).await.worktree.unwrap()).unwrap();
    shop.tell(id, "One more again").await;
    let branch = shop.ends(id, SessionState::Idle).await.fixes.remove(0).branch;
    assert_eq!(shop.hosted.subjects(&branch), ["More", "More", Fixer::SUBJECT]);
    assert_eq!(shop.hosted.worktrees(), 1);
}

#[tokio::test]
async fn a_forks_clone_starts_from_upstream_and_pushes_to_the_fork() {
    let shop = Shop::new(Fixer::default()).await;
    let (fork, other) = (shop.github.host("ana/app"), shop.github.host("acme/other"));
    let git = crate::git::Git::new(&Default::default());
    let repository = REPOSITORY.parse().unwrap();
    assert_eq!(git.origin(&other.clone, &repository).await.unwrap_err().code, Code::BadSetting);

    fork.in_clone(&["remote", "add", "upstream", shop.hosted.bare.to_str().unwrap()]);
    shop.hosted.in_clone(&["commit", "--allow-empty", "--message=Go on"]);
    shop.hosted.in_clone(&["push", "origin", "HEAD:main"]);
    let origin = git.origin(&fork.clone, &repository).await.unwrap();
    assert_eq!([origin.remote, origin.account, origin.base], ["origin", "ana", "main"]);
    assert_eq!(origin.commit, shop.hosted.in_bare(&["rev-parse", "main"]));
}
