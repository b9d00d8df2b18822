//! gnome-keyring, with no prompter: what is locked stays locked.

use std::collections::HashMap;
use std::fs::{self, File};

use zbus::blocking::Proxy;
use zbus::zvariant::{ObjectPath, OwnedObjectPath, OwnedValue, Value};

use super::{Desktop, Process, wait_until};

const SERVICE: &str = "org.freedesktop.secrets";
const LOGIN: &str = "/org/freedesktop/secrets/collection/login";
const PASSWORD: &str = "made-up";

/// Session, parameters, value and content type.
type Secret = (OwnedObjectPath, Vec<u8>, Vec<u8>, String);

pub struct Keychain {
    bus: zbus::blocking::Connection,
    _daemon: Process,
}

impl Desktop {
    /// Starts the keychain, unlocked, with whatever an earlier one on this desktop held.
    pub fn keychain(&self) -> Keychain {
        wait_until("an earlier keychain to end", || !self.has_service(SERVICE));
        let password = self.scratch.path().join("password");
        fs::write(&password, PASSWORD).unwrap();
        let mut command = self.command("gnome-keyring-daemon");
        command.args(["--foreground", "--unlock", "--components=secrets"]);
        let daemon = self.spawn(command.stdin(File::open(password).unwrap()));
        let keychain = Keychain { bus: self.bus.clone(), _daemon: daemon };
        wait_until("the keychain to unlock", || {
            self.has_service(SERVICE) && keychain.is_locked() == Some(false)
        });
        keychain
    }
}

impl Keychain {
    pub fn lock(&self) {
        let login = vec![ObjectPath::try_from(LOGIN).unwrap()];
        self.service("org.freedesktop.Secret.Service").call_method("Lock", &(login,)).unwrap();
        assert_eq!(self.is_locked(), Some(true));
    }

    pub fn unlock(&self) {
        let password: Secret = (self.session(), Vec::new(), PASSWORD.into(), "text/plain".into());
        let request = (ObjectPath::try_from(LOGIN).unwrap(), password);
        let internal = self.service("org.gnome.keyring.InternalUnsupportedGuiltRiddenInterface");
        internal.call_method("UnlockWithMasterPassword", &request).unwrap();
        assert_eq!(self.is_locked(), Some(false));
    }

    /// The value of every entry that is unlocked.
    pub fn secrets(&self) -> Vec<Vec<u8>> {
        let service = self.service("org.freedesktop.Secret.Service");
        let (unlocked, _locked): (Vec<OwnedObjectPath>, Vec<OwnedObjectPath>) =
            service.call("SearchItems", &(HashMap::<&str, &str>::new(),)).unwrap();
        let secrets: HashMap<OwnedObjectPath, Secret> =
            service.call("GetSecrets", &(unlocked, self.session())).unwrap();
        secrets.into_values().map(|(_, _, value, _)| value).collect()
    }

    fn is_locked(&self) -> Option<bool> {
        let login = Proxy::new(&self.bus, SERVICE, LOGIN, "org.freedesktop.Secret.Collection");
        login.ok()?.get_property("Locked").ok()
    }

    fn session(&self) -> OwnedObjectPath {
        let service = self.service("org.freedesktop.Secret.Service");
        let (_, session): (OwnedValue, _) =
            service.call("OpenSession", &("plain", Value::from(""))).unwrap();
        session
    }

    fn service(&self, interface: &'static str) -> Proxy<'_> {
        Proxy::new(&self.bus, SERVICE, "/org/freedesktop/secrets", interface).unwrap()
    }
}
