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
    let settings = shop.radar.engine().keeper.settings().await.unwrap();
    let github = crate::github::Pulls::new(&settings.crew, &repository);
    assert_eq!(
        git.origin(&other.clone, &repository, &github).await.unwrap_err().code,
        Code::BadSetting
    );

    fork.in_clone(&["remote", "add", "upstream", shop.hosted.bare.to_str().unwrap()]);
    shop.hosted.in_clone(&["commit", "--allow-empty", "--message=Go on"]);
    shop.hosted.in_clone(&["push", "origin", "HEAD:main"]);
    let of_a_namesake = git.origin(&fork.clone, &repository, &github).await.unwrap();
    assert_eq!(of_a_namesake.remote, "upstream");
    shop.github.mark_as_fork("ana/app", REPOSITORY);
    let origin = git.origin(&fork.clone, &repository, &github).await.unwrap();
    assert_eq!([origin.remote, origin.account, origin.base], ["origin", "ana", "main"]);
    assert_eq!(origin.commit, shop.hosted.in_bare(&["rev-parse", "main"]));
}

#[tokio::test]
async fn a_commit_off_the_branch_reaches_the_pull_request() {
    let mut replies = vec![Fixer::shell("git switch --detach")];
    replies.extend(Fixer::committing("fix.txt", Fixer::SUBJECT));
    let shop = Shop::new(Fixer::default().on(Fixer::CHANGE, replies)).await;
    let (_, id) = shop.fixed().await;
    assert_eq!(shop.hosted.subjects(&shop.session(id).await.fixes[0].branch), [Fixer::SUBJECT]);
}

#[tokio::test]
async fn a_follow_up_outlasts_a_moved_clone_a_failed_push_and_a_push_of_somebody_elses() {
    let merging = |prompt: &str| {
        let commit = prompt.split_whitespace().last().unwrap();
        vec![Fixer::shell(&format!("git merge --no-edit {commit}")), Reply::text("Merged.")]
    };
    let fixer = Fixer::default().on("One more", Fixer::committing("more.txt", "More"));
    let shop = Shop::new(fixer.with("The app never forces a push", merging)).await;
    let (_, id) = shop.fixed().await;
    let (branch, Hosted { bare, clone }) =
        (shop.session(id).await.fixes.remove(0).branch, &shop.hosted);
    let tree = format!("{branch}^{{tree}}");
    let theirs = shop.hosted.in_clone(&["commit-tree", &tree, "-p", &branch, "-m", "Theirs"]);
    shop.hosted.in_clone(&["push", "origin", &format!("{theirs}:refs/heads/{branch}")]);

    let (moved, away) = (clone.with_file_name("moved"), bare.with_file_name("away"));
    std::fs::rename(clone, &moved).unwrap();
    shop.set(&[("clones", &format!("{REPOSITORY}={}", moved.display()))]).await;
    std::fs::rename(bare, &away).unwrap();
    shop.tell(id, "One more, please").await;
    assert!(shop.ends(id, SessionState::Failed).await.line.starts_with("git push failed"));

    std::fs::rename(away, bare).unwrap();
    shop.resume(id).await;
    shop.ends(id, SessionState::Idle).await;
    let subjects = shop.hosted.subjects(&branch);
    assert_eq!(subjects.iter().filter(|it| ["More", "Theirs"].contains(&it.as_str())).count(), 2);
}

#[tokio::test]
async fn a_change_that_is_not_committed_fails_and_can_be_tried_again() {
    let shop = Shop::new(Fixer::default().on(Fixer::CHANGE, [Fixer::shell("touch fix.txt")])).await;
    let id = shop.dispatch(&shop.handed_off(BUG).await, Mode::Full).await;
    assert_eq!(shop.ends(id, SessionState::Failed).await.line, "The change is not committed.");
    let words = session::prompts::COMMIT.trim_end();
    shop.model.script(Fixer::default().on(words, Fixer::committing("fix.txt", "Mend")).script());
    shop.resume(id).await;
    assert_eq!(shop.ends(id, SessionState::Idle).await.line, "PR #1 is open");
}
