//! Writes a rule's `if`s and loops as SPIR-V's structured control flow.

use super::{Writer, lanes::is_deferred};
use crate::format::spirv::{codes::*, read::Typed};
use crate::ir::{Function, Statement, Value};
use alloc::vec::Vec;

impl Writer<'_> {
    /// Fails with an instruction that SPIR-V cannot say.
    pub(super) fn statements(&mut self, f: &Function, block: &[Statement]) -> Result<(), Value> {
        for statement in block {
            match *statement {
                Statement::Run(run) => self.run(f, run)?,
                Statement::If { condition, ref then, ref otherwise, phis } => {
                    self.selection(f, condition, [otherwise, then], phis)?;
                }
                Statement::Loop { phis, ref body, again } => self.do_while(f, phis, body, again)?,
            }
        }
        Ok(())
    }

    pub(super) fn run(&mut self, f: &Function, run: &[Value]) -> Result<(), Value> {
        for &value in run.iter().filter(|&&it| !is_deferred(f, it)) {
            self.values[value.index()] = self.instruction(f, value).ok_or(value)?;
        }
        Ok(())
    }

    /// `arms` are in the order of the phis' values: if false, and if true.
    fn selection(
        &mut self,
        f: &Function,
        condition: Value,
        arms: [&[Statement]; 2],
        phis: &[Value],
    ) -> Result<(), Value> {
        let [otherwise, then, exit] = [(); 3].map(|()| self.new_id());
        let condition = self.operand(f, condition);
        self.put(SELECTION_MERGE, &[exit, 0]);
        self.put(BRANCH_CONDITIONAL, &[condition, then, otherwise]);
        let mut edges = alloc::vec![[0; 4]; phis.len()];
        for (side, label) in [(1, then), (0, otherwise)] {
            self.label(label);
            self.statements(f, arms[side])?;
            for (edge, &phi) in edges.iter_mut().zip(phis) {
                edge[2 * side] = self.operand(f, f.incoming(phi)[side]);
                edge[2 * side + 1] = self.block;
            }
            self.put(BRANCH, &[exit]);
        }
        self.label(exit);
        edges.iter().zip(phis).for_each(|(edge, &phi)| self.phi(f, phi, edge));
        Ok(())
    }

    fn do_while(
        &mut self,
        f: &Function,
        phis: &[Value],
        body: &[Statement],
        again: Value,
    ) -> Result<(), Value> {
        let [header, first, latch, exit] = [(); 4].map(|()| self.new_id());
        let initial: Vec<u32> =
            phis.iter().map(|&phi| self.operand(f, f.incoming(phi)[0])).collect();
        let (entry, mut blanks) = (self.block, Vec::new());
        self.continue_in(header);
        for (&phi, initial) in phis.iter().zip(initial) {
            // Its value from the latch has no id yet.
            self.phi(f, phi, &[initial, entry, 0, latch]);
            blanks.push(self.code.len() - 2);
        }
        self.put(LOOP_MERGE, &[exit, latch, 0]);
        self.continue_in(first);
        self.statements(f, body)?;
        for (&phi, blank) in phis.iter().zip(blanks) {
            let next = self.operand(f, f.incoming(phi)[1]);
            self.code[blank] = next;
        }
        let again = self.operand(f, again);
        self.continue_in(latch);
        self.put(BRANCH_CONDITIONAL, &[again, header, exit]);
        self.label(exit);
        Ok(())
    }

    fn phi(&mut self, f: &Function, phi: Value, edges: &[u32; 4]) {
        let ty = self.ty(f[phi].ty);
        self.values[phi.index()] = Typed { id: self.emit(PHI, ty, edges), ty };
    }

    fn continue_in(&mut self, label: u32) {
        self.put(BRANCH, &[label]);
        self.label(label);
    }

    pub(super) fn label(&mut self, label: u32) {
        self.put(LABEL, &[label]);
        self.block = label;
    }
}
