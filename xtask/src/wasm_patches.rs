//! Changes to the JavaScript that wasm-bindgen and wasm2js generate. One that no longer fits fails the build.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use wasmparser::{DataKind, Operator, Parser, Payload};

pub const SOURCE: &str = file!();

pub fn glue(glue: &str, module: &[u8]) -> Result<String> {
    patch_constants(glue, &constants(module)?)
}

pub fn translation(translation: &str) -> Result<String> {
    patch_decoding(&patch_growth(translation)?)
}

/// Where the module keeps what never changes. The linker writes two data segments: that, and then the variables.
fn constants(module: &[u8]) -> Result<Range<usize>> {
    for payload in Parser::new(0).parse_all(module) {
        if let Payload::DataSection(segments) = payload?
            && segments.count() == 2
            && let Some(segment) = segments.into_iter().next().transpose()?
            && let DataKind::Active { offset_expr, .. } = segment.kind
            && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
        {
            let start = usize::try_from(value)?;
            return Ok(start..start + segment.data.len());
        }
    }
    bail!("The module's constants can't be told from its variables. Adapt {SOURCE}.")
}

/// Decodes each selector and attribute name once, and not at each of a step's hundreds of DOM calls.
fn patch_constants(glue: &str, Range { start, end }: &Range<usize>) -> Result<String> {
    let remembering = format!(
        "(ptr, len) {{
            if (ptr < {start} || ptr + len > {end}) return readString(ptr, len);
            let known = constants.get(ptr);
            if (known?.len !== len) constants.set(ptr, known = {{ len, text: readString(ptr, len) }});
            return known.text;
        }}
        const constants = new Map();
        function readString"
    );
    let declared = "function getStringFromWasm0";
    replace(glue, declared, &format!("{declared}{remembering}"))
}

/// Lets the browser decode the module's data, where it can. The translation's own loop starts cold in every page.
fn patch_decoding(translation: &str) -> Result<String> {
    insert_before(
        translation,
        "var b1, b2, i = 0, j = offset",
        "if (uint8Array.setFromBase64) return uint8Array.subarray(offset).setFromBase64(b64);",
    )
}

/// Makes the translation's memory grow as real WebAssembly's does.
fn patch_growth(translation: &str) -> Result<String> {
    // wasm-bindgen renews its views when the old buffer is detached. Otherwise strings arrive empty.
    let detaching = insert_before(translation, "buffer = newBuffer;", "buffer.transfer(0);")?;
    // Each new buffer copies the heap, and Rust asks for 64 KB at a time whatever memory it starts with.
    // So the buffer begins with a reserve of 1 MB and then doubles, and pages are handed out from that.
    let reserving = "
        (wanted) {
            const first = usedPages, size = __wasm_memory_size();
            if (first + wanted > size) growBuffer(Math.max(wanted, size));
            if (first + wanted > __wasm_memory_size()) return -1;
            usedPages += wanted;
            return first;
        }
        function growBuffer";
    let starting = "var usedPages;
        function withReserve(bytes) {
            usedPages = bytes >> 16;
            return new ArrayBuffer(bytes + (1 << 20));
        }
        var buffer = withReserve(";
    replace(
        &insert_before(&detaching, "(pagesToAdd) {", reserving)?,
        "var buffer = new ArrayBuffer(",
        starting,
    )
}

fn insert_before(script: &str, place: &str, addition: &str) -> Result<String> {
    replace(script, place, &format!("{addition}{place}"))
}

fn replace(script: &str, old: &str, new: &str) -> Result<String> {
    ensure!(
        script.matches(old).count() == 1,
        "The generated JavaScript no longer has one `{old}`. Adapt {SOURCE}."
    );
    Ok(script.replace(old, new))
}

#[cfg(test)]
mod tests {
    use super::{constants, patch_growth};

    /// A module with one memory, and a segment of three bytes at each offset.
    fn module(offsets: &[u8]) -> Vec<u8> {
        let count = u8::try_from(offsets.len()).unwrap();
        let segments = offsets.iter().flat_map(|&offset| [0, 0x41, offset, 0x0b, 3, b'a', b'b', b'c']);
        let header = b"\0asm\x01\0\0\0\x05\x03\x01\0\x01\x0b".iter().copied();
        header.chain([1 + 8 * count, count]).chain(segments).collect()
    }

    #[test]
    fn only_the_first_of_two_segments_is_taken_for_constant() {
        assert_eq!(constants(&module(&[16, 32])).unwrap(), 16..19);
        assert!(constants(&module(&[16])).is_err());
        assert!(constants(&module(&[16, 32, 48])).is_err());
    }

    #[test]
    fn the_old_buffer_is_detached_before_it_is_replaced() {
        let patched = patch_growth(
            "var buffer = new ArrayBuffer(0); function grow(pagesToAdd) { buffer = newBuffer; }",
        )
        .unwrap();
        assert!(patched.ends_with("growBuffer(pagesToAdd) { buffer.transfer(0);buffer = newBuffer; }"));
    }

    #[test]
    fn a_translation_that_cannot_be_patched_fails_the_build() {
        assert!(
            patch_growth("var buffer = new ArrayBuffer(0); function grow(pagesToAdd) { buffer = grown; }")
                .is_err()
        );
    }
}
