//! Damaged checkpoints are refused, or else they run and answer like any survey.
//!
//! Random bytes would seldom get past the checksum and the field names. So most inputs edit the
//! values of a real checkpoint and seal it again, which reaches the validation behind them.

#![no_main]

use std::sync::LazyLock;

use arbitrary::{Result, Unstructured};
use rmpv::Value;
use walkest::{Method, Stat, View};
use walkest_fuzz::{Network, Survey, ask_everything, count, float, methods, run, show};

/// The name, the version and the checksum.
const HEAD: usize = 16;

/// Social graphs of 200 nodes: with ids alone, with profiles, and with profiles in small pages.
const NETWORKS: [&[u8]; 3] = [
    &[197, 1, 0, 1, 3, 7, 0, 0],
    &[197, 1, 0, 1, 3, 7, 1, 0],
    &[197, 1, 0, 1, 3, 7, 1, 2, 0, 0, 0, 2, 0, 0, 12, 1, 99, 100],
];

fn network(bytes: &[u8]) -> Network<'_> {
    Network::new(Unstructured::new(bytes)).expect("any bytes make a network")
}

/// A survey that was stopped part of the way.
struct Saved {
    bytes: Vec<u8>,
    body: Value,
    /// The way down to each field, so that a deep one is edited as often as any other.
    fields: Vec<Vec<usize>>,
    network: &'static [u8],
}

impl Saved {
    /// A fixture of format 1, with its ids turned from `"n7"` to 7.
    fn of_format_1(bytes: &[u8]) -> Self {
        fn renumber(value: &mut Value) {
            let id = value
                .as_str()
                .and_then(|id| id.strip_prefix('n')?.parse::<u64>().ok());
            match (id, value) {
                (Some(id), value) => *value = id.into(),
                (_, Value::Array(items)) => items.iter_mut().for_each(renumber),
                (_, Value::Map(fields)) => {
                    fields.iter_mut().for_each(|field| renumber(&mut field.1))
                }
                _ => {}
            }
        }
        let mut body = rmpv::decode::read_value(&mut &bytes[HEAD..]).expect("MessagePack");
        renumber(&mut body);
        Self {
            fields: fields(&body),
            bytes: bytes.to_vec(),
            body,
            network: NETWORKS[1],
        }
    }

    fn new(mut survey: Survey, source: &'static [u8], requests: u64) -> Self {
        let mut fetched = network(source);
        let runner = survey.runner().ids(|number| number);
        let runner = runner.stop_when(|survey| survey.requests() >= requests);
        let stop = runner.run(|request| fetched.fetch(request));
        stop.expect("these networks tell no lie that ends a run");
        let bytes = survey.checkpoint().expect("numbers can be saved");
        let body = rmpv::decode::read_value(&mut &bytes[HEAD..]).expect("MessagePack");
        Self {
            fields: fields(&body),
            bytes,
            body,
            network: source,
        }
    }
}

/// Each method on each network. The default one has many phases, so it is stopped at more points.
static SAVED: LazyLock<Vec<Saved>> = LazyLock::new(|| {
    let defaults = [1, 12, 45, 70].map(|requests| (Method::Auto, requests));
    let stops = methods().into_iter().map(|method| (method, 25));
    let saved = stops.chain(defaults).flat_map(|(method, requests)| {
        let survey = Survey::new(100).method(method).budget(requests + 30);
        let varied = survey.clone().chains(2).view(View::Union).with_ego_nets();
        [
            Saved::new(
                survey.clone().plan_for(&Stat::distance()),
                NETWORKS[0],
                requests,
            ),
            Saved::new(survey, NETWORKS[1], requests),
            Saved::new(varied.budget(4 * requests + 30), NETWORKS[2], 4 * requests),
        ]
    });
    let fixtures = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../crates/walkest/tests/fixtures/v1"
    );
    let files = std::fs::read_dir(fixtures).expect("the fixtures are in the repository");
    let mut files: Vec<_> = files.flatten().map(|file| file.path()).collect();
    files.sort();
    let old = files.into_iter().flat_map(std::fs::read);
    saved
        .chain(old.map(|bytes| Saved::of_format_1(&bytes)))
        .collect()
});

/// The places of `value` and of its parts. The last item of an array stands for all.
fn fields(value: &Value) -> Vec<Vec<usize>> {
    let parts = match value {
        Value::Map(fields) => Vec::from_iter(fields.iter().map(|field| &field.1).enumerate()),
        Value::Array(items) => Vec::from_iter(items.iter().enumerate().next_back()),
        _ => Vec::new(),
    };
    let below = parts.into_iter().flat_map(|(i, part)| {
        let places = fields(part).into_iter();
        places.map(move |place| [vec![i], place].concat())
    });
    below.chain([Vec::new()]).collect()
}

/// The part at `place`, or as far toward it as earlier edits allow.
fn part<'a>(value: &'a mut Value, place: &[usize]) -> &'a mut Value {
    let length = value
        .as_map()
        .map(Vec::len)
        .or(value.as_array().map(Vec::len));
    match (
        place.split_first().filter(|&(&i, _)| Some(i) < length),
        value,
    ) {
        (Some((&i, rest)), Value::Map(fields)) => {
            show(&format_args!("{}", fields[i].0));
            part(&mut fields[i].1, rest)
        }
        (Some((&i, rest)), Value::Array(items)) => part(&mut items[i], rest),
        (_, value) => value,
    }
}

/// Goes down to one part of `value`, and changes it.
fn edit(value: &mut Value, input: &mut Unstructured<'_>) -> Result<()> {
    let action = input.arbitrary::<u8>()?;
    match value {
        _ if action == 255 => *value = Value::Nil,
        Value::Map(fields) if !fields.is_empty() => {
            let (i, j) = (
                input.choose_index(fields.len())?,
                usize::from(action) % fields.len(),
            );
            show(&format_args!("{}", fields[i].0));
            match action {
                0..235 => edit(&mut fields[i].1, input)?,
                235..240 => edit(&mut fields[i].0, input)?,
                240..250 => fields[i].1 = fields[j].1.clone(),
                _ => drop(fields.remove(i)),
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let (i, j) = (
                input.choose_index(items.len())?,
                usize::from(action) % items.len(),
            );
            match action {
                0..160 => edit(&mut items[i], input)?,
                160..180 => items.truncate(i),
                180..200 => drop(items.remove(i)),
                200..220 => items.push(items[i].clone()),
                220..240 => items[i] = items[j].clone(),
                _ => items.swap(i, j),
            }
        }
        Value::Array(items) => items.push(count(input)?.into()),
        Value::Boolean(flag) => *flag ^= true,
        Value::F64(number) => *number = float(input)?,
        Value::String(_) => *value = input.arbitrary::<&str>()?.into(),
        _ => *value = count(input)?.into(),
    }
    if !value.is_map() {
        show(&format_args!("{value}"));
    }
    Ok(())
}

fn damage(saved: &Saved, input: &mut Unstructured<'_>) -> Result<Vec<u8>> {
    let (head, body) = saved.bytes.split_at(HEAD);
    let mut bytes = head.to_vec();
    match input.arbitrary::<u8>()? {
        0..224 => {
            let mut value = saved.body.clone();
            for _ in 0..input.int_in_range(1..=2)? {
                let place: &Vec<_> = input.choose(&saved.fields)?;
                edit(part(&mut value, place), input)?;
            }
            rmpv::encode::write_value(&mut bytes, &value).expect("a vector takes any bytes");
        }
        224..248 => {
            let from = input.choose_index(body.len())?;
            let to = body.len().min(from + input.int_in_range(0..=8)?);
            bytes.extend([&body[..from], input.arbitrary()?, &body[to..]].concat());
        }
        _ => {
            let kept = input.choose_index(saved.bytes.len())?;
            return Ok([&saved.bytes[..kept], input.arbitrary()?].concat());
        }
    }
    let checksum = crc32fast::hash(&bytes[HEAD..]);
    bytes[HEAD - 4..HEAD].copy_from_slice(&checksum.to_le_bytes());
    Ok(bytes)
}

fn restore(mut input: Unstructured<'_>) -> Result<()> {
    let saved = input.choose(&SAVED)?;
    let how = input.arbitrary()?;
    if let Ok(mut survey) = Survey::restore(&damage(saved, &mut input)?) {
        ask_everything(&survey);
        survey.set_budget(survey.spent().saturating_add(20));
        run(&mut survey, &mut network(saved.network), how);
        ask_everything(&survey);
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = restore(Unstructured::new(bytes));
});
