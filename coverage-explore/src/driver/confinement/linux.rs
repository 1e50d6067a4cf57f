//! Confinement through Landlock.

use std::path::Path;

use eventcov_model::exploration::Confinement;
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

/// What is refused wherever the kernel can. Older kernels must refuse only writes and TCP.
const NEWEST: ABI = ABI::V10;
/// Writing to these changes nothing.
const DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

pub(super) fn confine_thread(confinement: &Confinement) -> Result<(), String> {
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_write(ABI::V3))
        .map_err(|_| "that needs Linux 6.2 or later, with Landlock turned on")?;
    if !confinement.network && !confinement.is_optional {
        ruleset = ruleset
            .handle_access(AccessNet::from_all(ABI::V4))
            .map_err(
                |_| "refusing TCP needs Linux 6.7; with `network = true`, only files are guarded",
            )?;
    }
    restrict(ruleset, confinement).map_err(|error| error.to_string())
}

fn restrict(required: Ruleset, confinement: &Confinement) -> Result<(), RulesetError> {
    let mut changes = AccessFs::from_write(NEWEST);
    let mut ruleset = required.set_compatibility(CompatLevel::BestEffort);
    if confinement.network {
        changes.remove(AccessFs::ResolveUnix);
    } else {
        ruleset = ruleset
            .handle_access(AccessNet::from_all(NEWEST))?
            .scope(Scope::AbstractUnixSocket)?;
    }
    let writable = confinement.writable.iter().map(AsRef::as_ref);
    let writable = writable.chain(DEVICES.map(Path::new));
    ruleset
        .handle_access(changes)?
        .scope(Scope::Signal)?
        .create()?
        .add_rules(path_beneath_rules(writable, changes))?
        .restrict_self()
        .map(drop)
}
