//! The moves by which A* has reached states at their least cost. Going back along them shows which states lie on a best line,
//! so that the walk to the frontier can skip all others.

use crate::error::Error;
use crate::runtime::Monitor;

/// Where ties are more than this for each state, they would take too much memory, and would rule few states out.
const MAX_PER_STATE: usize = 2;
const MAX_SCANS: usize = 8;

/// Each is a parent and a child, in the order in which they were found. `None` once there have been too many.
pub(super) struct Links(Option<Vec<[u32; 2]>>);

impl Links {
    pub fn new() -> Self {
        Self(Some(Vec::new()))
    }

    /// `states` is how many the graph has.
    #[inline]
    pub fn add(
        &mut self,
        parent: u32,
        child: u32,
        states: usize,
        monitor: &Monitor,
    ) -> Result<(), Error> {
        self.0.take_if(|links| links.len() > MAX_PER_STATE * states + 4096);
        if let Some(links) = &mut self.0 {
            monitor.make_room(links, 1)?;
            links.push([parent, child]);
        }
        Ok(())
    }

    pub fn forget(&mut self) {
        self.0 = None;
    }

    /// Marks every state that leads to a marked one, and perhaps more.
    pub fn mark_ancestors(&self, marks: &mut [bool]) {
        // A link to a state is mostly older than those from it, so one scan from the newest does nearly all.
        let mut scan = |links: &Vec<[u32; 2]>| {
            let mut has_grown = false;
            for &[parent, child] in links.iter().rev() {
                if marks[child as usize] && !marks[parent as usize] {
                    (marks[parent as usize], has_grown) = (true, true);
                }
            }
            has_grown
        };
        if self.0.as_ref().is_none_or(|links| (0..MAX_SCANS).all(|_| scan(links))) {
            marks.fill(true);
        }
    }
}
