//! Any method with any settings, on a source that lies, asked for every statistic.

#![no_main]

use arbitrary::{Result, Unstructured};
use walkest_fuzz::{Network, Survey, any_method, ask_everything, run, settings};

fn survey(mut input: Unstructured<'_>) -> Result<()> {
    let method = any_method(&mut input)?;
    let mut survey = settings(method.clone(), &mut input)?;
    let (first, second): (u8, Option<u8>) = input.arbitrary()?;
    let mut network = Network::new(input)?;
    run(&mut survey, &mut network, first);
    if let Some(second) = second {
        // However the source behaved, what was saved must load.
        let bytes = survey.checkpoint().expect("numbers can be saved");
        survey = Survey::restore(&bytes).expect("a checkpoint that was not touched");
        survey = survey.method(method);
        survey.set_budget(survey.spent().saturating_add(40));
        run(&mut survey, &mut network, second);
    }
    ask_everything(&survey);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = survey(Unstructured::new(bytes));
});
