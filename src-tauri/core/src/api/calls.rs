//! The one list of calls, from which both `dispatch` and the window's types are made.

use serde_json::Value;

use super::*;
use crate::error::{Code, Error, Result};
use crate::run::Run;
use crate::session::Session;
use crate::settings::Setting;

macro_rules! calls {
    ($($name:ident($($request:ty)?) -> $response:ty;)+) => {
        impl Radar {
            /// Runs a call by name, JSON in and out.
            pub async fn dispatch(&self, name: &str, request: Value) -> Result<Value> {
                match name {
                    $(stringify!($name) => {
                        let response: $response =
                            self.$name($(read::<$request>(name, request)?)?).await?;
                        serde_json::to_value(response).map_err(|error| bad_call(name, error))
                    })+
                    _ => Err(bad_call(name, "there is no such call")),
                }
            }
        }

        #[cfg(test)]
        pub(super) fn describe(bindings: &mut super::bindings::Bindings) {
            $(bindings.call::<calls!(@request $($request)?), $response>(stringify!($name));)+
        }
    };
    (@request) => { () };
    (@request $request:ty) => { $request };
}

calls! {
    about() -> About;
    overview() -> Overview;
    board() -> Board;
    items(ItemsRequest) -> ItemsPage;
    counts(Filter) -> Counts;
    show(KeyRequest) -> Detail;
    refresh_thread(KeyRequest) -> Detail;
    keep_fresh(KeyRequest) -> ();
    act(ActRequest) -> Acted;
    label(LabelRequest) -> Acted;
    undo(UndoRequest) -> Undone;
    split(KeysRequest) -> Regrouped;
    merge(KeysRequest) -> Regrouped;
    snippets() -> Vec<Snippet>;
    snippet(SnippetRequest) -> Snippet;
    save_snippet(SaveSnippetRequest) -> Snippet;
    delete_snippet(SnippetRequest) -> Snippet;
    save_draft(DraftRequest) -> ();
    send(SendRequest) -> Sent;
    poll(WorkspaceRequest) -> PollReport;
    import(ImportRequest) -> ImportReport;
    cancel_import() -> ();
    export(ExportRequest) -> Saved;
    backup(BackupRequest) -> Saved;
    accept_new_ledger() -> ();
    support_bundle(BundleRequest) -> Saved;
    purge(PurgeRequest) -> PurgeReport;
    digest(WorkspaceRequest) -> Digest;
    deliver_digest() -> Delivered;
    activity(ActivityRequest) -> Vec<Activity>;
    settings(WorkspaceRequest) -> Vec<Setting>;
    change_settings(ChangeSettingsRequest) -> Vec<Setting>;
    connect(ChangeSettingsRequest) -> ConnectionStatus;
    check_connection(WorkspaceRequest) -> ConnectionStatus;
    list_channels(WorkspaceRequest) -> Vec<ChannelChoice>;
    remove_workspace(WorkspaceRequest) -> ();
    skip_gaps(ChannelRequest) -> Vec<Gap>;
    attachment(AttachmentRequest) -> Attachment;
    triage_status() -> TriageStatus;
    fetch_encoder() -> TriageStatus;
    remove_encoder() -> TriageStatus;
    forget_lessons() -> TriageStatus;
    retry_keychain() -> ();
    show_sample(SampleRequest) -> ();
    investigate(InvestigateRequest) -> Vec<Run>;
    ask_lead(KeysRequest) -> Vec<Run>;
    reanalyze(KeysRequest) -> Vec<Run>;
    runs(ActivityRequest) -> Vec<Run>;
    stop_run(RunRequest) -> ();
    retry_crew() -> ();
    chat() -> Vec<Exchange>;
    say(ChatRequest) -> Exchange;
    clear_chat() -> ();
    spend() -> Vec<Spend>;
    prompts() -> Vec<Prompt>;
    memories() -> Vec<Memory>;
    change_memory(MemoryRequest) -> Memory;
    installed() -> Installed;
    destinations(ChangeSettingsRequest) -> Vec<Destination>;
    preview_dispatch(DispatchRequest) -> DispatchPreview;
    dispatch_fix(DispatchRequest) -> Session;
    exclude_from_batch(ExcludeRequest) -> ();
    sessions() -> Vec<Session>;
    transcript(TranscriptRequest) -> Transcript;
    tell_session(TellRequest) -> ();
    tune_session(TuneRequest) -> ();
    read_session(ReadRequest) -> ();
    stop_session(SessionRequest) -> ();
    resume_session(SessionRequest) -> ();
    dismiss_session(SessionRequest) -> ();
    answer_card(AnswerRequest) -> ();
    grants(GrantsRequest) -> Vec<Grant>;
    revoke_grant(RevokeRequest) -> ();
    share_session(ShareRequest) -> Grant;
    set_access(AccessRequest) -> Grant;
    standing_replies() -> Vec<StandingReplies>;
    set_standing_replies(StandingRequest) -> StandingReplies;
    standing_responses(ResponsesRequest) -> Vec<StandingResponse>;
    watches() -> Vec<WatchEntry>;
    watch_templates() -> Vec<WatchTemplate>;
    save_watch(SaveWatchRequest) -> SavedWatch;
    remove_watch(WatchRequest) -> ();
    pause_watch(PauseWatchRequest) -> WatchEntry;
    preview_watch(PreviewRequest) -> WatchPreview;
    model_input(RunWatchRequest) -> ModelInput;
    run_watch(RunWatchRequest) -> Report;
    roll_up(RunWatchRequest) -> Report;
    reports(WatchRequest) -> Vec<ReportEntry>;
    report(ReportRequest) -> Report;
    compact_watch(CompactRequest) -> Compacted;
    insights(InsightsRequest) -> Insights;
    export_insights(ExportInsightsRequest) -> Saved;
    handover(WorkspaceRequest) -> Handover;
    test_runtime(ChangeSettingsRequest) -> RuntimeCheck;
}

fn read<Request: serde::de::DeserializeOwned>(name: &str, request: Value) -> Result<Request> {
    // A request whose fields are all optional may be left out.
    let request = if request.is_null() { Value::Object(Default::default()) } else { request };
    serde_json::from_value(request).map_err(|error| bad_call(name, error))
}

fn bad_call(name: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(Code::BadRequest, format!("Cannot run {name}: {cause}."), "Check the request.")
}
