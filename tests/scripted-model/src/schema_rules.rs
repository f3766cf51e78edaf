//! The subset of JSON Schema that structured output accepts.

use serde_json::{Map, Value};

const TYPES: &[&str] = &["object", "array", "string", "integer", "number", "boolean", "null"];
const FORMATS: &[&str] =
    &["date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"];
const PATTERN_FEATURES_REFUSED: &[&str] = &["(?=", "(?!", "(?<=", "(?<!", r"\b", r"\B", r"\1", r"\2", r"\k"];
const MAX_OPTIONAL: usize = 24;
const MAX_UNIONS: usize = 16;

pub fn check(schema: &Value) -> Result<(), String> {
    let mut walk = Walk { root: schema, open_references: vec!["#"], optional: 0, unions: 0 };
    walk.visit(schema, "schema")?;
    if walk.optional > MAX_OPTIONAL {
        return Err(format!("schema: {} optional properties, at most {MAX_OPTIONAL}", walk.optional));
    }
    if walk.unions > MAX_UNIONS {
        return Err(format!("schema: {} union-typed properties, at most {MAX_UNIONS}", walk.unions));
    }
    Ok(())
}

/// The names in a `type` keyword, which is one name or a list.
pub fn type_names(schema: &Value) -> Vec<&str> {
    match &schema["type"] {
        Value::Null => Vec::new(),
        Value::Array(names) => names.iter().map(|name| name.as_str().unwrap_or_default()).collect(),
        name => vec![name.as_str().unwrap_or_default()],
    }
}

pub fn resolve<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    root.pointer(reference.strip_prefix('#')?)
}

struct Walk<'a> {
    root: &'a Value,
    open_references: Vec<&'a str>,
    optional: usize,
    unions: usize,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, schema: &'a Value, place: &str) -> Result<(), String> {
        let keywords = schema.as_object().ok_or_else(|| format!("{place}: must be an object"))?;
        if let Some((keyword, value)) =
            keywords.iter().find(|(name, value)| !is_supported(name, value, schema))
        {
            return Err(format!("{place}: `{keyword}` is not supported here with the value {value}"));
        }
        if !["type", "enum", "const", "anyOf", "allOf", "$ref"]
            .iter()
            .any(|&name| keywords.contains_key(name))
        {
            return Err(format!("{place}: needs a `type`"));
        }
        let is_object = type_names(schema).contains(&"object") || keywords.contains_key("properties");
        if is_object && !keywords.contains_key("additionalProperties") {
            return Err(format!("{place}: an object needs `additionalProperties: false`"));
        }
        if let Some(properties) = schema["properties"].as_object() {
            self.visit_properties(properties, &schema["required"], place)?;
        }
        if let Some(items) = keywords.get("items") {
            self.visit(items, &format!("{place}[]"))?;
        }
        for member in ["anyOf", "allOf"].iter().filter_map(|&name| schema[name].as_array()).flatten() {
            self.visit(member, place)?;
        }
        schema["$ref"].as_str().map_or(Ok(()), |reference| self.follow(reference, place))
    }

    fn visit_properties(
        &mut self,
        properties: &'a Map<String, Value>,
        required: &Value,
        place: &str,
    ) -> Result<(), String> {
        for (name, property) in properties {
            let is_required = required.as_array().is_some_and(|names| names.iter().any(|each| each == name));
            self.optional += usize::from(!is_required);
            self.unions += usize::from(type_names(property).len() > 1 || property.get("anyOf").is_some());
            self.visit(property, &format!("{place}.{name}"))?;
        }
        Ok(())
    }

    fn follow(&mut self, reference: &'a str, place: &str) -> Result<(), String> {
        if self.open_references.contains(&reference) {
            return Err(format!("{place}: `$ref` {reference} is recursive"));
        }
        let target = resolve(self.root, reference)
            .ok_or_else(|| format!("{place}: `$ref` {reference} is not in this schema"))?;
        self.open_references.push(reference);
        self.visit(target, reference)?;
        self.open_references.pop();
        Ok(())
    }
}

fn is_supported(keyword: &str, value: &Value, schema: &Value) -> bool {
    let is_scalar = |value: &Value| !value.is_array() && !value.is_object();
    let list = value.as_array().filter(|list| !list.is_empty());
    match keyword {
        "type" => {
            let names = type_names(schema);
            !names.is_empty() && names.iter().all(|name| TYPES.contains(name))
        }
        "enum" => list.is_some_and(|values| values.iter().all(is_scalar)),
        "const" => is_scalar(value),
        "anyOf" => list.is_some() && schema.get("type").is_none() && schema.get("properties").is_none(),
        "allOf" => list.is_some_and(|members| can_merge(members)),
        "required" => value.as_array().is_some_and(|names| {
            names
                .iter()
                .all(|name| name.as_str().is_some_and(|name| schema["properties"].get(name).is_some()))
        }),
        "additionalProperties" => value == false,
        "minItems" => value == 0 || value == 1,
        "format" => FORMATS.iter().any(|&format| value == format),
        "pattern" => value
            .as_str()
            .is_some_and(|pattern| !PATTERN_FEATURES_REFUSED.iter().any(|feature| pattern.contains(feature))),
        "properties" | "items" | "$defs" | "definitions" => value.is_object(),
        "$ref" | "title" | "description" => value.is_string(),
        "default" => true,
        _ => false,
    }
}

fn can_merge(members: &[Value]) -> bool {
    let is_plain = |member: &Value| ["$ref", "anyOf", "allOf"].iter().all(|&name| member.get(name).is_none());
    let types: Vec<_> = members.iter().filter_map(|member| member.get("type")).collect();
    members.len() == 1 || (members.iter().all(is_plain) && types.windows(2).all(|pair| pair[0] == pair[1]))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn object_of(count: usize, property: &Value) -> Value {
        let properties: Map<_, _> = (0..count).map(|n| (format!("p{n}"), property.clone())).collect();
        json!({ "type": "object", "additionalProperties": false, "properties": properties })
    }

    #[test]
    fn unsupported_keywords_are_named() {
        for (property, named) in [
            (json!({ "type": "integer", "minimum": 0 }), "minimum"),
            (json!({ "type": "integer", "format": "uint32" }), "format"),
            (json!({ "type": "string", "nullable": true }), "nullable"),
            (json!({ "type": "string", "pattern": "(?=a)" }), "pattern"),
            (json!({ "type": "array", "minItems": 2 }), "minItems"),
            (json!({ "type": "object" }), "additionalProperties"),
            (json!({ "oneOf": [{ "type": "null" }] }), "oneOf"),
            (json!({ "type": "null", "anyOf": [{ "type": "null" }] }), "anyOf"),
            (json!({ "allOf": [{ "type": "null" }, { "type": "string" }] }), "allOf"),
            (json!({ "enum": [[1]] }), "enum"),
            (json!({ "$ref": "#" }), "recursive"),
            (json!({ "$ref": "other.json" }), "$ref"),
        ] {
            let problem = check(&object_of(1, &property)).unwrap_err();
            assert!(problem.contains(named), "{problem}");
        }
    }

    #[test]
    fn optional_and_union_properties_are_counted() {
        for (property, most) in
            [(json!({ "type": "string" }), 24), (json!({ "type": ["string", "null"] }), 16)]
        {
            check(&object_of(most, &property)).unwrap();
            check(&object_of(most + 1, &property)).unwrap_err();
        }
    }
}
