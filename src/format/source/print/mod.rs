//! Prints a lowered function in a source language, with one name for each instruction.
//!
//! Inside it every integer is unsigned. This part does the signature and the control flow.

mod instruction;
mod text;

pub use text::Appendix;

use super::SourceType;
use crate::format::KEEP;
use crate::ir::{Fault, Function, Kinds, Statement, Type, Value};
use alloc::{vec, vec::Vec};
use text::{Atom, Blanks, Kind};

/// A function as its callers see it.
pub struct Signature<'s> {
    pub parameters: &'s [SourceType],
    pub result: SourceType,
    /// The types at the site, which the device is thus known to have.
    pub site_kinds: Kinds,
}

struct Printer<'p, 'a> {
    out: &'p mut Appendix<'a>,
    function: &'p Function,
    signature: &'p Signature<'p>,
    /// By value.
    names: Vec<Option<Kind>>,
    locals: u32,
    depth: usize,
}

impl Appendix<'_> {
    /// `site_kinds` are those of the site that first needs it.
    pub fn shared_function(&mut self, function: &Function, site_kinds: Kinds) -> Result<(), Fault> {
        let parameters: Vec<_> = function.params.iter().map(|&it| function[it].ty.into()).collect();
        let result = function[function.returned()].ty;
        let signature = Signature { parameters: &parameters, result: result.into(), site_kinds };
        self.function(function, "shared", &signature)
    }

    /// Prints `function`, whose only branches are the builder's, under a comment that keeps it
    /// from being lowered again.
    pub fn function(
        &mut self,
        function: &Function,
        reason: &str,
        signature: &Signature,
    ) -> Result<(), Fault> {
        self.declare_pair(signature.result.ty);
        self.text.extend(["\n// ", KEEP, ": ", reason, "\n"]);
        let names = vec![None; function.value_count()];
        let mut printer = Printer { out: self, function, signature, names, locals: 0, depth: 1 };
        printer.head();
        let statements = function.statements(&function.order[1..]);
        printer.declare_outliving(&statements);
        printer.block(&statements)?;
        self.text += "}\n";
        Ok(())
    }
}

impl Printer<'_, '_> {
    fn head(&mut self) {
        let (function, syntax) = (self.function, &self.out.language.syntax);
        let result = Blanks::new(self.signature.result, &[]);
        self.out.fill(syntax.function[0], result);
        self.out.function_name(function.symbols.name(function.header.name));
        self.out.text += "(";
        for (index, &ty) in (0..).zip(self.signature.parameters) {
            self.out.text += if index == 0 { "" } else { ", " };
            let name = Some(Kind::Parameter(index));
            self.out.fill(syntax.parameter, Blanks { name, ..Blanks::new(ty, &[]) });
        }
        self.out.text += ")";
        self.out.fill(syntax.function[1], result);
        self.out.text += "\n";
        for ((index, &given), &value) in (0..).zip(self.signature.parameters).zip(&function.params)
        {
            let mut atom = Atom { ty: given.ty, kind: Kind::Parameter(index) };
            if given.is_signed && !self.out.is_carried(given.ty) {
                atom = self.bind("T(A)", Blanks::new(given.ty, &[atom]));
            }
            if given.ty != function[value].ty {
                let vector = self.declare(syntax.binding, function[value].ty);
                self.vector(vector.ty, [atom; 4], true);
                atom = vector;
            }
            self.names[value.index()] = Some(atom.kind);
        }
    }

    /// In the IR a loop's values can be used after it. Here each of those needs a variable.
    fn declare_outliving(&mut self, statements: &[Statement]) {
        if matches!(statements, [Statement::Run(_)]) {
            return;
        }
        let is_closed = vec![false; self.function.value_count()];
        let mut scopes =
            Scopes { function: self.function, is_closed, open: Vec::new(), outliving: Vec::new() };
        scopes.block(statements);
        for value in scopes.outliving {
            self.names[value.index()] = Some(self.empty_variable(self.function[value].ty).kind);
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Result<(), Fault> {
        let syntax = &self.out.language.syntax;
        for statement in statements {
            match *statement {
                Statement::Run(run) => run.iter().try_for_each(|&it| self.instruction(it))?,
                Statement::If { condition, ref then, ref otherwise, phis } => {
                    let variables = self.variables(phis, otherwise.is_empty());
                    self.line_on(syntax.open_if, condition);
                    self.arm(then, phis, &variables, 1)?;
                    if !otherwise.is_empty() {
                        self.line("} else {", &[]);
                        self.arm(otherwise, phis, &variables, 0)?;
                    }
                    self.line("}", &[]);
                    self.read(phis, &variables);
                }
                Statement::Loop { phis, ref body, again } => {
                    let variables = self.variables(phis, true);
                    self.line(syntax.open_loop, &[]);
                    self.depth += 1;
                    self.read(phis, &variables);
                    self.block(body)?;
                    self.assign(phis, &variables, 1);
                    self.line_on(syntax.break_unless, again);
                    self.depth -= 1;
                    self.line("}", &[]);
                }
            }
        }
        Ok(())
    }

    fn arm(
        &mut self,
        body: &[Statement],
        phis: &[Value],
        variables: &[Atom],
        side: usize,
    ) -> Result<(), Fault> {
        self.depth += 1;
        self.block(body)?;
        self.assign(phis, variables, side);
        self.depth -= 1;
        Ok(())
    }

    /// One for each phi, which may start as the phi's first value.
    fn variables(&mut self, phis: &[Value], has_first: bool) -> Vec<Atom> {
        let declare = |&phi: &Value| match has_first {
            true => self.variable(self.function.incoming(phi)[0]),
            false => self.empty_variable(self.function[phi].ty),
        };
        phis.iter().map(declare).collect()
    }

    fn assign(&mut self, phis: &[Value], variables: &[Atom], side: usize) {
        for (&phi, &variable) in phis.iter().zip(variables) {
            let incoming = self.operand(self.function.incoming(phi)[side]);
            self.line("A = B;", &[variable, incoming]);
        }
    }

    /// A phi is a copy of its variable, since one phi may be another's next value.
    fn read(&mut self, phis: &[Value], variables: &[Atom]) {
        phis.iter().zip(variables).for_each(|(&phi, &variable)| self.copy(phi, variable));
    }

    fn copy(&mut self, value: Value, from: Atom) {
        self.define(value, "A", Blanks::new(from.ty, &[from]));
    }

    fn define(&mut self, value: Value, template: &str, blanks: Blanks) {
        self.begin_definition(value);
        self.out.expression(template, blanks);
        self.out.text += ";\n";
    }

    /// Writes what goes before the value's expression.
    fn begin_definition(&mut self, value: Value) {
        let ty = self.function[value].ty;
        match self.names[value.index()] {
            Some(kind) => self.begin("A = ", &[Atom { ty, kind }]),
            None => {
                let local = self.declare(self.out.language.syntax.binding, ty);
                self.names[value.index()] = Some(local.kind);
            }
        }
    }

    /// Gives the expression a name.
    fn bind(&mut self, template: &str, blanks: Blanks) -> Atom {
        let local = self.declare(self.out.language.syntax.binding, blanks.ty.ty);
        self.out.expression(template, blanks);
        self.out.text += ";\n";
        local
    }

    fn variable(&mut self, initial: Value) -> Atom {
        let initial = self.operand(initial);
        let variable = self.declare(self.out.language.syntax.variable, initial.ty);
        self.out.atom(initial);
        self.out.text += ";\n";
        variable
    }

    fn empty_variable(&mut self, ty: Type) -> Atom {
        let variable = self.declare(self.out.language.syntax.empty_variable, ty);
        self.out.text += "\n";
        variable
    }

    /// Begins a line with a new name.
    fn declare(&mut self, template: &str, ty: Type) -> Atom {
        self.locals += 1;
        let kind = Kind::Local(self.locals);
        self.begin("", &[]);
        self.out.fill(template, Blanks { name: Some(kind), ..Blanks::new(ty, &[]) });
        Atom { ty, kind }
    }

    fn line_on(&mut self, template: &str, condition: Value) {
        let condition = self.operand(condition);
        self.line(template, &[condition]);
    }

    fn line(&mut self, template: &str, operands: &[Atom]) {
        self.begin(template, operands);
        self.out.text += "\n";
    }

    fn begin(&mut self, template: &str, operands: &[Atom]) {
        (0..self.depth).for_each(|_| self.out.text += "  ");
        self.out.fill(template, Blanks::new(self.signature.result, operands));
    }
}

/// Finds the values that are used after the loop that defines them.
struct Scopes<'f> {
    function: &'f Function,
    /// By value: whether its loop has ended, and no use has come since.
    is_closed: Vec<bool>,
    open: Vec<Value>,
    outliving: Vec<Value>,
}

impl Scopes<'_> {
    fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            match *statement {
                Statement::Run(run) => self.define(run),
                Statement::If { condition, ref then, ref otherwise, phis } => {
                    self.note_uses(&[condition]);
                    self.block(then);
                    self.block(otherwise);
                    self.define(phis);
                }
                Statement::Loop { phis, ref body, again } => {
                    let outside = self.open.len();
                    self.define(phis);
                    self.block(body);
                    phis.iter().for_each(|&phi| self.note_uses(self.function.operands(phi)));
                    self.note_uses(&[again]);
                    self.open.drain(outside..).for_each(|it| self.is_closed[it.index()] = true);
                }
            }
        }
    }

    fn define(&mut self, values: &[Value]) {
        for &value in values {
            self.note_uses(self.function.operands(value));
            self.open.push(value);
        }
    }

    fn note_uses(&mut self, values: &[Value]) {
        for &value in values {
            if core::mem::take(&mut self.is_closed[value.index()]) {
                self.outliving.push(value);
            }
        }
    }
}
