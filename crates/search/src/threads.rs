//! Running one search on several threads.

type Helper<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Runs `lead` here with the first thread's data, while `help` runs with each other's and its index
/// among the helpers. It returns when all have.
pub fn with_helpers<T: Send, R>(
    threads: &mut [T],
    help: impl Fn(&mut T, usize) + Sync,
    lead: impl FnOnce(&mut T) -> R,
) -> R {
    let (own, helpers) = threads.split_first_mut().expect("a search has a thread");
    if helpers.is_empty() {
        return lead(own);
    }

    let help = &help;
    let mut helpers = (helpers.iter_mut().enumerate())
        .map(|(index, helper)| Box::new(move || help(helper, index)) as Helper);
    let mut result = None;
    run_together(&mut helpers, Box::new(|| result = Some(lead(own))));
    result.expect("the lead has run")
}

/// Not generic, so that the threads' machinery is compiled once rather than for every game.
fn run_together<'a>(helpers: &mut dyn Iterator<Item = Helper<'a>>, lead: Box<dyn FnOnce() + '_>) {
    std::thread::scope(|scope| {
        for helper in helpers {
            // If the system refuses a thread, the search is only slower.
            let _ = std::thread::Builder::new().spawn_scoped(scope, helper);
        }
        lead();
    });
}
