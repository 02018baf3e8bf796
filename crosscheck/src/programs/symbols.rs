//! What a program declares. A symbol is added when it is first used.

use gepard_reference::Dice;

/// A way to get memory and to give it back.
pub struct Heap {
    pub allocate: &'static str,
    pub release: &'static str,
    allocate_attributes: &'static str,
    release_attributes: &'static str,
}

pub const HEAPS: &[Heap] = &[
    Heap { allocate: "malloc", release: "free", allocate_attributes: "", release_attributes: "" },
    Heap { allocate: "_Znwm", release: "_ZdlPv", allocate_attributes: "", release_attributes: "" },
    Heap {
        allocate: "pool_get",
        release: "pool_put",
        allocate_attributes: r#"allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool""#,
        release_attributes: r#"allockind("free") "alloc-family"="pool""#,
    },
    Heap {
        allocate: "arena_get",
        release: "arena_put",
        allocate_attributes: r#"allockind("alloc") allocsize(0) "alloc-family"="arena""#,
        release_attributes: r#"allockind("free") "alloc-family"="arena""#,
    },
];

pub fn is_allocator(name: &str) -> bool {
    ["calloc", "realloc"].contains(&name) || HEAPS.iter().any(|heap| [heap.allocate, heap.release].contains(&name))
}

const EFFECTS: &[&str] = &[
    "",
    "",
    "",
    "",
    "memory(none)",
    "memory(read)",
    "memory(argmem: read)",
    "memory(argmem: read)",
    "memory(argmem: write)",
    "memory(argmem: readwrite)",
    "memory(argmem: readwrite, inaccessiblemem: readwrite)",
    "memory(inaccessiblemem: readwrite)",
    "memory(inaccessiblemem: read)",
    "memory(errnomem: write)",
];

const ENDINGS: &[&str] =
    &["", "", "nounwind", "nounwind willreturn", "nounwind willreturn", "nounwind willreturn nofree nosync"];

const POINTER_PROMISES: &[&str] = &[
    "captures(none)",
    "captures(none)",
    "noundef",
    "readonly captures(none)",
    "noalias readonly",
    "noalias",
    "initializes((0, 4))",
    "captures(none) initializes((0, 4))",
    "dereferenceable(8) align 8",
    "captures(address, read_provenance)",
];

const VARIABLES: &[&str] = &[
    "@exported = global i64 0, align 8",
    "@exported = global i64 0, align 8",
    "@shared = global ptr null, align 8",
    "@outside = external global [4 x i32], align 8",
    "@counter = internal global i64 1, align 8",
    "@own = internal thread_local global i64 0, align 8",
    "@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 16",
    "@packed = global i64 3, section \"packed\", align 8",
];

#[derive(Clone)]
pub struct Passed {
    pub ty: &'static str,
    /// The attributes that calls must repeat.
    pub abi: &'static str,
    pub promises: &'static str,
}

impl Passed {
    fn plain(ty: &'static str) -> Self {
        Self { ty, abi: "", promises: "" }
    }

    fn result(dice: &mut Dice) -> Self {
        let ty = dice.pick(&["void", "void", "void", "i32", "i32", "i32", "ptr", "ptr", "i64", "i8"]);
        let abi = if ty == "i8" { dice.pick(&["", "signext", "zeroext"]) } else { "" };
        Self { ty, abi, promises: if ty == "ptr" && dice.one_in(4) { "noalias" } else { "" } }
    }

    fn param(dice: &mut Dice) -> Self {
        let ty = dice.pick(&["ptr", "ptr", "ptr", "ptr", "ptr", "i32", "i32", "i8"]);
        match (ty, dice.below(12)) {
            ("ptr", 0) => Self { abi: "byval(i64) align 8", ..Self::plain(ty) },
            ("ptr", 1..=4) => Self { promises: dice.pick(POINTER_PROMISES), ..Self::plain(ty) },
            ("ptr", _) | (_, 5..) => Self::plain(ty),
            _ => Self { abi: dice.pick(&["signext", "zeroext", "inreg"]), ..Self::plain(ty) },
        }
    }
}

#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub convention: &'static str,
    pub result: Passed,
    pub params: Vec<Passed>,
}

impl Signature {
    pub fn plain(name: &str) -> Self {
        Self { name: name.to_owned(), convention: "", result: Passed::plain("void"), params: Vec::new() }
    }

    pub fn draw(name: &str, dice: &mut Dice) -> Self {
        let result = Passed::result(dice);
        let mut params: Vec<_> = (0..dice.pick(&[0, 1, 1, 1, 2, 2])).map(|_| Passed::param(dice)).collect();
        if result.ty == "void" && dice.one_in(10) {
            params.insert(0, Passed { abi: "sret(i32)", ..Passed::plain("ptr") });
        }
        Self { convention: if dice.one_in(12) { "fastcc" } else { "" }, result, params, ..Self::plain(name) }
    }

    /// It has a pointer to work on.
    pub fn draw_entry(name: &str, dice: &mut Dice) -> Self {
        let mut signature = Self::draw(name, dice);
        signature.result.promises = "";
        if signature.params.iter().all(|param| param.ty != "ptr") {
            signature.params.push(Passed::plain("ptr"));
        }
        signature
    }

    /// The parameters are `%a0`, `%a1` and so on.
    pub fn header(&self) -> String {
        let param =
            |(index, Passed { ty, abi, promises }): (usize, &Passed)| format!("{ty} {abi} {promises} %a{index}");
        let params: Vec<_> = self.params.iter().enumerate().map(param).collect();
        let Self { name, convention, result: Passed { ty, abi, promises }, .. } = self;
        format!("{convention} {abi} {promises} {ty} @{name}({})", params.join(", "))
    }
}

#[derive(Default)]
pub struct Symbols {
    entries: Vec<String>,
    pub callees: Vec<Signature>,
}

impl Symbols {
    pub fn declare(&mut self, entry: &str) {
        if !self.entries.iter().any(|known| known == entry) {
            self.entries.push(entry.to_owned());
        }
    }

    pub fn text(&self) -> String {
        format!("target triple = \"x86_64-unknown-linux-gnu\"\n{}\n", self.entries.join("\n"))
    }

    /// Its name, with the `@`.
    pub fn variable(&mut self, dice: &mut Dice) -> String {
        let entry = dice.pick(VARIABLES);
        self.declare(entry);
        entry.chars().take_while(|&it| it != ' ').collect()
    }

    pub fn callee(&mut self, dice: &mut Dice) -> Signature {
        if !self.callees.is_empty() && dice.one_in(2) {
            return dice.pick(&self.callees);
        }
        let signature = Signature::draw(&format!("g{}", self.callees.len()), dice);
        self.declare(&format!("declare {} {} {}", signature.header(), dice.pick(EFFECTS), dice.pick(ENDINGS)));
        self.callees.push(signature.clone());
        signature
    }

    pub fn heap(&mut self, dice: &mut Dice) -> &'static Heap {
        let heap = if dice.one_in(2) { &HEAPS[dice.below(HEAPS.len())] } else { &HEAPS[0] };
        self.declare(&format!("declare ptr @{}(i64) {}", heap.allocate, heap.allocate_attributes));
        let marker = if heap.release_attributes.is_empty() { "" } else { "allocptr" };
        self.declare(&format!("declare void @{}(ptr {marker}) {}", heap.release, heap.release_attributes));
        heap
    }
}
