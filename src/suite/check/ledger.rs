//! Adding findings up, first for each object and then for the input.

use std::collections::{BTreeMap, BTreeSet};

use fatconf_oracles::facts::Entry;
use serde_json::Value;

use super::plan::outline;
use super::{
    Agreement, Checked, Compiler, Counts, Difference, FileCensus, Sample, Tally, Topic, Workaround,
};
use crate::compare::{FactSource, Finding, Place, Reason, Standing};
use crate::report::field::Field;
use crate::report::{Code, Input, Kind, Limitation, Location, Object};
use crate::suite::limits::DIFFERENCES_KEPT;

/// What remains of an object once it has been compared.
pub struct Judged {
    location: Location,
    kind: Kind,
    kernels: usize,
    limitations: BTreeSet<Code>,
    topics: BTreeMap<Topic, Counts>,
    reasons: BTreeMap<Reason, u64>,
    /// Each gets its path from its place, once the object's position is known.
    differences: Vec<(Place, Difference)>,
    pub handed_alone: bool,
    /// The release that answered for its payload, with a count of one.
    pub compiler: Option<Compiler>,
}

impl Judged {
    pub fn new(object: &Object) -> Self {
        Self {
            location: object.entry.location.clone(),
            kind: object.entry.kind,
            kernels: object.kernels.as_ref().map_or(0, Vec::len),
            limitations: object.limitations.iter().map(|it| it.code).collect(),
            topics: BTreeMap::new(),
            reasons: BTreeMap::new(),
            differences: Vec::new(),
            handed_alone: false,
            compiler: None,
        }
    }

    pub fn add(&mut self, finding: &Finding, object: &Object) {
        let topic = finding.field().row().topic;
        // Owning up to a loss makes it honest, but cuobjdump still read what the analyser did not.
        let has_items = || (finding.expected_value()).is_some_and(|it| it.get(0).is_some());
        match (finding.standing, finding.reason()) {
            (Standing::Listed { .. }, _) => {}
            (Standing::Agrees, _) => self.topics.entry(topic).or_default().agreed += 1,
            (_, Some(reason)) => self.not_compared(topic, reason.clone()),
            (Standing::Admitted, _) if !has_items() => self.not_compared(topic, Reason::Admitted),
            _ => {
                let (place, found) = (finding.place, finding.found.cloned());
                let is_compiled = finding.expected.source() == Some(FactSource::Compiler);
                let compiler = self.compiler.as_ref().filter(|_| is_compiled);
                let difference = Difference {
                    kernel: kernel_name(place, object),
                    compiler: compiler.map(|it| format!("{} {}", it.tool, it.version)),
                    oracle: finding.expected_value(),
                    ..self.difference(found)
                };
                self.differs(place, difference);
            }
        }
    }

    /// Counts the object as one that cuobjdump should have come to, and did not.
    pub fn add_extra(&mut self, outline: Value) {
        self.differs(
            Place::REPORT.at(Field::Objects),
            self.difference(Some(outline)),
        );
    }

    /// Counts the whole object as not compared.
    pub fn skip(&mut self, reason: Reason) {
        self.not_compared(Topic::Entries, reason);
    }

    fn not_compared(&mut self, topic: Topic, reason: Reason) {
        self.topics.entry(topic).or_default().not_compared += 1;
        *self.reasons.entry(reason).or_default() += 1;
    }

    /// A value of the analyser's that no oracle has.
    fn difference(&self, analyser: Option<Value>) -> Difference {
        Difference {
            path: String::new(),
            members: self.location.members.clone(),
            kernel: None,
            compiler: None,
            oracle: None,
            analyser,
        }
    }

    fn differs(&mut self, place: Place, difference: Difference) {
        self.topics
            .entry(place.field.row().topic)
            .or_default()
            .differed += 1;
        if self.differences.len() < DIFFERENCES_KEPT {
            self.differences.push((place, difference));
        }
    }
}

/// The kernel that a place lies inside.
fn kernel_name(place: Place, object: &Object) -> Option<String> {
    let position = place
        .position_in(Field::Kernels)
        .filter(|_| place.field != Field::Kernels)?;
    Some(object.kernels.as_ref()?.get(position)?.name.clone())
}

/// A result that is still being added to.
pub struct Ledger {
    checked: Checked,
    objects: usize,
    last_container: Option<u64>,
}

impl Ledger {
    pub fn new(input: Input, sample: Sample, workarounds: Vec<Workaround>) -> Self {
        let checked = Checked {
            input,
            verdict: Agreement::NothingCompared,
            tally: Tally::default(),
            differences: Vec::new(),
            sample,
            workarounds,
            compilers: Vec::new(),
            handed_alone: 0,
            files: Vec::new(),
            limitations: BTreeMap::new(),
        };
        Self {
            checked,
            objects: 0,
            last_container: None,
        }
    }

    /// Counts an entry of cuobjdump's that the analyser has no object for.
    pub fn add_missed(&mut self, members: &[String], entry: &Entry) {
        let counts = Counts {
            differed: 1,
            ..Counts::default()
        };
        self.count(Topic::Entries, counts);
        self.keep(Difference {
            path: "objects".to_owned(),
            members: members.to_vec(),
            kernel: None,
            compiler: None,
            oracle: Some(outline(entry)),
            analyser: None,
        });
    }

    /// Takes the next object in file order.
    pub fn add(&mut self, judged: Judged) {
        self.take_census(&judged);
        self.count_limitations(judged.limitations);
        self.checked.handed_alone += u64::from(judged.handed_alone);
        judged
            .compiler
            .into_iter()
            .for_each(|it| self.count_compiler(it));
        for (topic, counts) in judged.topics {
            self.count(topic, counts);
        }
        for (reason, count) in judged.reasons {
            let reasons = &mut self.checked.tally.reasons;
            *reasons.entry(reason.to_string()).or_default() += count;
        }
        for (place, difference) in judged.differences {
            let path = place.in_item(Field::Objects, self.objects).to_string();
            self.keep(Difference { path, ..difference });
        }
        self.objects += 1;
    }

    /// The result, given the limitations that belong to no object.
    pub fn finish(mut self, limitations: &[Limitation]) -> Checked {
        self.count_limitations(limitations.iter().map(|limitation| limitation.code));
        let total = self.checked.tally.total;
        self.checked.verdict = match (total.agreed, total.differed) {
            (0, 0) => Agreement::NothingCompared,
            (_, 0) => Agreement::Agrees,
            _ => Agreement::Differs,
        };
        self.checked
    }

    fn count(&mut self, topic: Topic, counts: Counts) {
        let Tally { total, topics, .. } = &mut self.checked.tally;
        for sum in [total, topics.entry(topic).or_default()] {
            sum.agreed += counts.agreed;
            sum.differed += counts.differed;
            sum.not_compared += counts.not_compared;
        }
    }

    fn count_compiler(&mut self, new: Compiler) {
        let compilers = &mut self.checked.compilers;
        match compilers
            .iter_mut()
            .find(|it| it.tool == new.tool && it.version == new.version)
        {
            Some(sum) => {
                sum.compiled += new.compiled;
                sum.refused += new.refused;
            }
            None => compilers.push(new),
        }
    }

    fn count_limitations(&mut self, codes: impl IntoIterator<Item = Code>) {
        for code in codes {
            *self.checked.limitations.entry(code).or_default() += 1;
        }
    }

    fn keep(&mut self, difference: Difference) {
        if self.checked.differences.len() < DIFFERENCES_KEPT {
            self.checked.differences.push(difference);
        }
    }

    fn take_census(&mut self, judged: &Judged) {
        let (location, files) = (&judged.location, &mut self.checked.files);
        let file = match files.last_mut() {
            Some(file) if file.members == location.members => file,
            _ => files.push_mut(FileCensus {
                members: location.members.clone(),
                ..FileCensus::default()
            }),
        };
        let census = if location.declared {
            &mut file.declared
        } else {
            &mut file.hidden
        };
        let is_bare = location.container.is_none();
        census.containers += u64::from(!is_bare && location.container != self.last_container);
        self.last_container = location.container;
        match judged.kind {
            Kind::Cubin => {
                census.cubins += 1;
                census.bare_cubins += u64::from(is_bare);
                census.cubin_kernels += judged.kernels as u64;
            }
            Kind::Ptx => census.ptx += 1,
            _ => census.others += 1,
        }
    }
}
