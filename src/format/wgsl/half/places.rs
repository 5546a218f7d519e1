//! Turns each use of a variable's halves into a call: `out[i].x = v` becomes `store(i, v)`.
//!
//! A pointer to halves becomes an array of its indices. The rest of its path is known here, since
//! a function that takes such pointers gets a version for each set of paths that it is given.

use super::layout::Form;
use super::paths::{Accessor, Action, PathId, Step, pointer_type};
use super::{Emulator, MAX_ADDED_BYTES, Outcome};
use super::{built_in_name, children, declared_callee, parameters, past_limit, refusal};
use crate::format::KEEP;
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::patches::Patches;
use crate::format::wgsl::resolve::{Scalar, Space, Type};
use alloc::{format, string::String, vec, vec::Vec};

/// Far above any real shader's. Their number can grow exponentially with the depth of calls.
const MAX_VERSIONS: usize = 4096;

pub struct Version {
    function: NodeId,
    /// By parameter.
    paths: Vec<Option<PathId>>,
    /// A function's first version takes its place. Any other is a copy, with this name.
    copy: Option<String>,
}

impl<'m> Emulator<'m> {
    pub(super) fn rewrite_functions(&mut self) -> Outcome {
        let (tree, mut deferred) = (self.module.tree, Vec::new());
        for &function in tree.roots.iter().filter(|&&it| tree[it].syntax == Syntax::Function) {
            match self.takes_shared_halves(function) {
                true => deferred.push(function),
                false => self.rewrite(function)?,
            }
        }
        let (mut done, mut spare) = (0, None);
        for function in deferred {
            self.rewrite_versions(&mut done, &mut spare)?;
            // Nothing calls it, but it must still compile.
            if self.versions.iter().all(|version| version.function != function) {
                self.version_for(function, vec![None; parameters(tree, function).len()])?;
            }
        }
        self.rewrite_versions(&mut done, &mut spare)
    }

    fn takes_shared_halves(&mut self, function: NodeId) -> bool {
        let module = self.module;
        parameters(module.tree, function).into_iter().any(|it| match module.fact(it).ty {
            Type::Pointer(Space::Function | Space::Private, _) => false,
            ty => matches!(ty, Type::Pointer(..)) && self.has_halves(ty),
        })
    }

    /// A copy is edited in the `spare` patches.
    fn rewrite_versions(&mut self, done: &mut usize, spare: &mut Option<Patches<'m>>) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        while let Some(Version { function, paths, copy }) = self.versions.get(*done) {
            let (function, copy) = (*function, copy.clone());
            *done += 1;
            for (parameter, &path) in parameters(tree, function).into_iter().zip(paths) {
                self.paths.of_nodes[parameter as usize] = path;
            }
            let Some(name) = copy else {
                self.rewrite(function)?;
                continue;
            };
            let spare = spare.get_or_insert_with(|| Patches::new(module));
            core::mem::swap(&mut self.patches, spare);
            self.rewrite(function)?;
            core::mem::swap(&mut self.patches, spare);
            spare.replace(tree[function].pivot, &name);
            if module.lexed.tokens[tree[function].start as usize].is_kept {
                self.appendix.extend(["\n// ", KEEP]);
            }
            self.appendix.extend(["\n", &spare.lines(function), "\n"]);
            spare.undo(tree[function].tokens());
            if self.appendix.len() > MAX_ADDED_BYTES {
                return Err(past_limit(module.pivot(function).span, "added text"));
            }
        }
        Ok(())
    }

    /// The name of the copy to call, unless it is the function itself.
    fn version_for(
        &mut self,
        function: NodeId,
        paths: Vec<Option<PathId>>,
    ) -> Outcome<Option<String>> {
        let mut versions = self.versions.iter().filter(|version| version.function == function);
        let (number, name) = (versions.clone().count(), self.module.pivot(function));
        if let Some(known) = versions.find(|version| version.paths == paths) {
            return Ok(known.copy.clone());
        }
        if self.versions.len() == MAX_VERSIONS {
            return Err(past_limit(name.span, "copies of functions"));
        }
        let (prefix, name) = (self.names.prefix, self.module.lexed.text(name));
        let copy = (number > 0).then(|| format!("{prefix}copy{number}_{name}"));
        self.versions.push(Version { function, paths, copy: copy.clone() });
        Ok(copy)
    }

    fn path_of(&self, id: NodeId) -> Option<PathId> {
        self.paths.of_nodes[id as usize]
    }

    /// The place or the pointer that this node goes on from.
    fn object_of(&self, id: NodeId) -> Option<NodeId> {
        let tree = self.module.tree;
        match (tree[id].syntax, self.module.pivot(id).kind) {
            (Syntax::Index, _) => Some(tree.pair(id)[0]),
            (Syntax::Member | Syntax::Parenthesized, _) => Some(id - 1),
            (Syntax::Unary, Kind::Star | Kind::And) => Some(id - 1),
            _ => None,
        }
    }

    /// The nodes of a place, from its name to itself.
    fn chain(&self, id: NodeId) -> Vec<NodeId> {
        let mut chain: Vec<_> =
            core::iter::successors(Some(id), |&it| self.object_of(it)).collect();
        chain.reverse();
        chain
    }

    pub(super) fn rewrite_place(&mut self, id: NodeId) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        match tree[id].syntax {
            _ if self.variables.is_empty() => {}
            Syntax::Let | Syntax::Parameter => self.retype_pointer(id),
            Syntax::Assignment => self.rewrite_assignment(id)?,
            Syntax::Call => self.rewrite_call(id)?,
            Syntax::Name => {
                let path = module.declaration_of(id).and_then(|it| self.path_of(it));
                self.reach(id, path)?
            }
            _ if let Some(object) = self.object_of(id) => {
                let path = self.path_of(object).and_then(|path| self.step(path, id));
                self.reach(id, path)?
            }
            _ => {}
        }
        Ok(())
    }

    fn step(&mut self, path: PathId, id: NodeId) -> Option<PathId> {
        let (module, layout) = (self.module, self.paths[path].layout);
        let word = module.pivot(id).word;
        let (step, next) = match (module.tree[id].syntax, &self.layouts[layout].form) {
            (Syntax::Index, _) => (Step::Index, self.layouts.element(layout)),
            (Syntax::Member, Form::Struct(members)) => {
                let member = members.iter().find(|it| module.pivot(it.field).word == word)?;
                (Step::Member(word), member.layout)
            }
            (Syntax::Member, _) => {
                (Step::Member(word), self.layouts.add_halves(module.fact(id).ty.numeric().1))
            }
            _ => return Some(path),
        };
        Some(self.paths.extend(path, step, next))
    }

    /// Notes where the node leads, and edits it if the place ends there.
    fn reach(&mut self, id: NodeId, path: Option<PathId>) -> Outcome {
        let (module, tree, parent) = (self.module, self.module.tree, self.parent(id));
        self.paths.of_nodes[id as usize] = path;
        let Some(path) = path else { return Ok(()) };
        if !self.layouts[self.paths[path].layout].has_halves {
            self.paths.of_nodes[id as usize] = None;
            self.use_directly(id);
            return Ok(());
        }
        let is_target = tree[parent].syntax == Syntax::Assignment && tree.pair(parent)[0] == id;
        if is_target || self.object_of(parent) == Some(id) {
            return Ok(());
        }
        let is_pointer = matches!(module.fact(id).ty, Type::Pointer(..));
        let is_argument = tree[parent].syntax == Syntax::Call;
        let action = match built_in_name(module, parent) {
            _ if !is_pointer => Action::Load,
            "workgroupUniformLoad" => Action::UniformLoad,
            "arrayLength" => Action::Length,
            _ if is_argument && declared_callee(module, parent).is_none() => {
                let reason = "this function's pointer would point to words";
                return Err(refusal(module.pivot(parent).span, reason));
            }
            _ => Action::Point,
        };
        if action != Action::Point && self.variables[self.paths[path].variable].is_widened {
            self.use_directly(id);
            return Ok(());
        }
        // A pointer's name already stands for its indices.
        if action == Action::Point && tree[id].syntax == Syntax::Name {
            return Ok(());
        }
        let name = self.accessor(id, path, action);
        let (has_indices, next) = (self.list_indices(id), tree[id].end);
        let is_own_call = matches!(action, Action::UniformLoad | Action::Length);
        if is_own_call && !has_indices && module.lexed.tokens[next as usize].kind == Kind::Comma {
            self.patches.replace(next, "");
        }
        match action {
            Action::UniformLoad | Action::Length => self.patches.replace(tree[parent].pivot, &name),
            _ => self.patches.pass_to(id, &name),
        }
        Ok(())
    }

    /// The path of the pointer that a place begins at, if it does not begin at its variable.
    fn pointer_at(&self, name: NodeId) -> Option<PathId> {
        let is_pointer = matches!(self.module.fact(name).ty, Type::Pointer(..));
        self.path_of(name).filter(|_| is_pointer)
    }

    /// For a place that is still there to be named. A pointer at its start is made a real one.
    fn use_directly(&mut self, id: NodeId) {
        let name = self.chain(id)[0];
        let Some(path) = self.pointer_at(name) else { return };
        let (pointer, mut index) = (self.patches.text(name), 0);
        let mut place = self.variables[self.paths[path].variable].name.clone();
        for step in self.paths.steps(path) {
            match step {
                Step::Member(word) => place.extend([".", self.module.lexed.spelling(word)]),
                Step::Index => place += &format!("[{pointer}[{index}]]"),
            }
            index += u32::from(matches!(step, Step::Index));
        }
        self.patches.replace_node(name, &format!("(&{place})"));
    }

    /// Leaves of a place only an accessor's arguments, in their order. Gives whether there are any.
    fn list_indices(&mut self, id: NodeId) -> bool {
        let (module, tree, mut has_any) = (self.module, self.module.tree, false);
        for part in self.chain(id) {
            let (pivot, last) = (tree[part].pivot, tree[part].end - 1);
            let [opener, closer] = match tree[part].syntax {
                Syntax::Name if self.pointer_at(part).is_some() => {
                    has_any = true;
                    continue;
                }
                Syntax::Index if module.fact(part - 1).ty.numeric().0 == Scalar::I32 => {
                    ["u32(", ")"]
                }
                _ => ["", ""],
            };
            let is_index = tree[part].syntax == Syntax::Index;
            self.patches
                .replace(pivot, &[if is_index && has_any { ", " } else { "" }, opener].concat());
            match tree[part].syntax {
                Syntax::Index | Syntax::Parenthesized => self.patches.replace(last, closer),
                Syntax::Member => self.patches.replace(pivot - 1, ""),
                _ => {}
            }
            has_any |= is_index;
        }
        has_any
    }

    /// The name of the function that does this at the place.
    fn accessor(&mut self, place: NodeId, path: PathId, action: Action<'m>) -> String {
        let name = self.chain(place)[0];
        let carried = self.pointer_at(name).map(|pointer| self.paths[pointer].indices);
        let variable = &mut self.variables[self.paths[path].variable];
        let is_it = |it: &&Accessor| (it.action, it.path, it.carried) == (action, path, carried);
        if let Some(known) = variable.accessors.iter().find(is_it) {
            return known.name.clone();
        }
        let verb = match action {
            Action::Load | Action::UniformLoad => "load",
            Action::Store => "store",
            Action::Point => "point",
            Action::Length => "length",
            Action::Fetch => "fetch",
            Action::Update(..) => "update",
        };
        let (span, number) = (self.module.pivot(name).span, variable.accessors.len());
        let name = format!("{}{verb}{number}_{}", self.names.prefix, variable.name);
        variable.accessors.push(Accessor { name: name.clone(), action, path, carried, span });
        name
    }

    fn retype_pointer(&mut self, declaration: NodeId) {
        let tree = self.module.tree;
        if tree[declaration].syntax == Syntax::Let {
            let is_pointer = matches!(self.module.fact(declaration).ty, Type::Pointer(..));
            self.paths.of_nodes[declaration as usize] =
                self.path_of(declaration - 1).filter(|_| is_pointer);
        }
        if let Some(path) = self.path_of(declaration)
            && let Some(annotation) = tree.child(declaration, Syntax::Annotation)
        {
            self.patches.replace_node(annotation, &pointer_type(self.paths[path].indices));
        }
    }

    fn rewrite_call(&mut self, call: NodeId) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        let is_pointer = |id: NodeId| matches!(module.fact(id).ty, Type::Pointer(..));
        if tree.children_backward(call).any(is_pointer)
            && let Some(function) = declared_callee(module, call)
            && self.takes_shared_halves(function)
        {
            let arguments = &children(tree, call)[1..];
            let paths = arguments.iter().map(|&it| self.path_of(it).filter(|_| is_pointer(it)));
            if let Some(copy) = self.version_for(function, paths.collect())? {
                self.patches.replace(tree[call].pivot, &copy);
            }
        }
        Ok(())
    }

    /// Whether the value goes straight into a word, which rounds it.
    pub(super) fn is_encoded_at_once(&self, value: NodeId) -> bool {
        let (tree, parent) = (self.module.tree, self.parent(value));
        let is_packed = |path: PathId| !self.variables[self.paths[path].variable].is_widened;
        tree[parent].syntax == Syntax::Assignment
            && self.module.pivot(parent).kind == Kind::Equals
            && self.path_of(tree.pair(parent)[0]).is_some_and(is_packed)
    }

    fn rewrite_assignment(&mut self, id: NodeId) -> Outcome {
        let (module, operator) = (self.module, self.module.tree[id].pivot);
        let [target, value] = module.tree.pair(id);
        let Some(path) = self.path_of(target) else { return Ok(()) };
        let is_widened = self.variables[self.paths[path].variable].is_widened;
        let (scalar, shape) = module.fact(value).ty.numeric();
        if module.pivot(id).kind == Kind::Compound {
            // The old value is read before the operand is worked out, which may change it.
            let sign = module.lexed.text(module.pivot(id)).trim_end_matches('=');
            let fetch = self.accessor(target, path, Action::Fetch);
            let update = self.accessor(target, path, Action::Update(sign, shape));
            self.list_indices(target);
            self.patches.pass_to(target, &fetch);
            self.patches.replace(operator, ",");
            self.patches.pass_to(id, &update);
        } else if is_widened && (scalar.is_abstract() || !self.is_inexact(value)) {
            self.use_directly(target);
        } else if is_widened && scalar == Scalar::F16 {
            self.use_directly(target);
            self.patches.pass_to(value, &self.conversions.round(shape)?);
        } else {
            let store = self.accessor(target, path, Action::Store);
            let has_indices = self.list_indices(target);
            self.patches.replace(operator, if has_indices { "," } else { "" });
            self.patches.pass_to(id, &store);
        }
        Ok(())
    }
}
