//! Methods that only MCP servers call.

use serde_json::json;

use super::methods::{Answer, error};
use super::workspace::Workspace;
use super::{Call, Slack};

impl Workspace {
    pub(super) fn answer_server(&mut self, call: &Call) -> Answer {
        match call.method.as_str() {
            "users.list" => Ok(json!({"members": self.users.values().collect::<Vec<_>>()})),
            "users.profile.get" => {
                let user = call.param("user").and_then(|id| self.users.get(id));
                Ok(json!({"profile": user.ok_or_else(|| error("user_not_found"))?["profile"]}))
            }
            "client.userBoot" => Ok(json!({"ims": []})),
            "search.all" => self.search_all(call),
            _ => Err(error("unknown_method")),
        }
    }

    /// `search.messages`, and no files.
    fn search_all(&mut self, call: &Call) -> Answer {
        let mut call = Call { method: "search.messages".into(), ..call.clone() };
        if let Some(query) = call.params.get_mut("query") {
            *query = query.replace("from:me", &format!("from:<@{}>", Slack::OWNER));
        }
        let mut answer = self.answer(&call);
        if answer["ok"] != true {
            return Err(answer);
        }
        answer["files"] = json!({"matches": []});
        Ok(answer)
    }
}
