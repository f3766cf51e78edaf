//! Writes what is generated from the formats: the extension's TypeScript types and the export's JSON Schema.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use mimic_shared::export::Export;
use mimic_shared::protocol::{FromHost, ToHost};
use mimic_shared::request::RawRequest;
use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && self.seen.insert(TypeId::of::<T>()) {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_name.insert(T::ident(&self.config), declaration);
            T::visit_dependencies(self);
        }
    }
}

/// Leaves an unchanged file alone, so that nothing is rebuilt because of it.
fn write(path: &str, text: &str) -> std::io::Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    if std::fs::read_to_string(&path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
    std::fs::write(path, text)
}

fn main() -> std::io::Result<()> {
    let mut declarations = Declarations::default();
    declarations.visit::<ToHost>();
    declarations.visit::<FromHost>();
    declarations.visit::<RawRequest>();
    let types: Vec<String> = declarations.by_name.into_values().collect();
    write(
        "extension/src/protocol.ts",
        &format!("// Generated from shared/ by `cargo xtask build`.\n\n{}", types.join("\n")),
    )?;
    write("docs/export.schema.json", &format!("{:#}\n", schemars::schema_for!(Export).as_value()))
}
