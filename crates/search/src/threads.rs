//! Running one search on several threads.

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
    std::thread::scope(|scope| {
        for (index, helper) in helpers.iter_mut().enumerate() {
            // If the system refuses a thread, the search is only slower.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || help(helper, index));
        }
        lead(own)
    })
}
