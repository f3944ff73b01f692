//! Adding findings up, first for each object and then for the input.

use std::collections::{BTreeMap, BTreeSet};

use fatconf_oracles::facts::Entry;
use serde_json::Value;

use super::plan::outline;
use super::{Checked, Counts, Difference, FileCensus, Sample, Tally, Topic, Verdict, Workaround};
use crate::report::{Code, Input, Kind, Limitation, Location, Object};
use crate::suite::limits::DIFFERENCES_KEPT;
use crate::suite::oracle::{Finding, Outcome, Reason};

/// What remains of an object once it has been compared.
pub struct Judged {
    location: Location,
    kind: Kind,
    kernels: usize,
    limitations: BTreeSet<Code>,
    topics: BTreeMap<Topic, Counts>,
    reasons: BTreeMap<Reason, u64>,
    /// With paths that start inside the object.
    differences: Vec<Difference>,
    pub handed_alone: bool,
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
        }
    }

    pub fn add(&mut self, finding: Finding, object: &Object) {
        let topic = Topic::of(&finding.path);
        let items = finding.oracle.as_ref().and_then(Value::as_array);
        // Owning up to a loss makes it honest, but cuobjdump still read what the analyser did not.
        let lost_items = items.is_some_and(|items| !items.is_empty());
        match finding.outcome {
            Outcome::Agrees => self.topics.entry(topic).or_default().agreed += 1,
            Outcome::NotCompared(reason) if !lost_items => self.not_compared(topic, reason),
            _ => {
                let kernel = kernel_name(&finding, object);
                self.differs(finding.path, kernel, finding.oracle, finding.report);
            }
        }
    }

    /// Counts the object as one that cuobjdump should have come to, and did not.
    pub fn add_extra(&mut self, outline: Value) {
        self.differs(String::new(), None, None, Some(outline));
    }

    /// Counts the whole object as not compared.
    pub fn skip(&mut self, reason: Reason) {
        self.not_compared(Topic::Entries, reason);
    }

    fn not_compared(&mut self, topic: Topic, reason: Reason) {
        self.topics.entry(topic).or_default().not_compared += 1;
        *self.reasons.entry(reason).or_default() += 1;
    }

    fn differs(
        &mut self,
        path: String,
        kernel: Option<String>,
        oracle: Option<Value>,
        analyser: Option<Value>,
    ) {
        self.topics.entry(Topic::of(&path)).or_default().differed += 1;
        if self.differences.len() < DIFFERENCES_KEPT {
            self.differences.push(Difference {
                path,
                members: self.location.members.clone(),
                kernel,
                oracle,
                analyser,
            });
        }
    }
}

/// The kernel that a finding lies inside.
fn kernel_name(finding: &Finding, object: &Object) -> Option<String> {
    let (index, _) = finding.path.strip_prefix(".kernels.")?.split_once('.')?;
    let kernel = object.kernels.as_ref()?.get(index.parse::<usize>().ok()?)?;
    Some(kernel.name.clone())
}

impl Topic {
    /// The topic of a path inside an object.
    fn of(path: &str) -> Self {
        let mut keys = path.split('.').filter(|key| !key.is_empty());
        match (keys.next(), keys.next(), keys.next()) {
            (Some("target" | "payload_target"), ..) => Self::Targets,
            (Some("sha256"), ..) => Self::Payloads,
            (Some("cubin"), Some("global_bytes" | "constant_banks"), _) => Self::Resources,
            (Some("cubin"), ..) => Self::ElfHeaders,
            (Some("kernels" | "functions"), _, None | Some("name" | "linkage")) => Self::Kernels,
            (Some("kernels"), _, Some(key)) if key.starts_with("parameter") => Self::Parameters,
            (
                Some("kernels"),
                _,
                Some("barriers" | "max_threads" | "required_threads" | "max_registers" | "cluster"),
            ) => Self::LaunchBounds,
            (Some("kernels"), ..) => Self::Resources,
            _ => Self::Entries,
        }
    }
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
            verdict: Verdict::NothingCompared,
            tally: Tally::default(),
            differences: Vec::new(),
            sample,
            workarounds,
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
            oracle: Some(outline(entry)),
            analyser: None,
        });
    }

    /// Takes the next object in file order.
    pub fn add(&mut self, judged: Judged) {
        self.take_census(&judged);
        self.count_limitations(judged.limitations);
        self.checked.handed_alone += u64::from(judged.handed_alone);
        for (topic, counts) in judged.topics {
            self.count(topic, counts);
        }
        for (reason, count) in judged.reasons {
            let reasons = &mut self.checked.tally.reasons;
            *reasons.entry(reason.to_string()).or_default() += count;
        }
        for difference in judged.differences {
            let path = format!("objects.{}{}", self.objects, difference.path);
            self.keep(Difference { path, ..difference });
        }
        self.objects += 1;
    }

    /// The result, given the limitations that belong to no object.
    pub fn finish(mut self, limitations: &[Limitation]) -> Checked {
        self.count_limitations(limitations.iter().map(|limitation| limitation.code));
        let total = self.checked.tally.total;
        self.checked.verdict = match (total.agreed, total.differed) {
            (0, 0) => Verdict::NothingCompared,
            (_, 0) => Verdict::Agrees,
            _ => Verdict::Differs,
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
