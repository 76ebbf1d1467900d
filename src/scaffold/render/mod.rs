//! Rendering templates. No other code uses tera.

mod fault;
mod job;
mod renderer;

pub(crate) use self::fault::TemplateFault;
pub(super) use self::job::RenderJob;
pub(super) use self::renderer::Renderer;
pub(crate) use self::renderer::{COMMAND, serve};
