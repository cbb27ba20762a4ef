/// The OpenGL ES 3.0 function table, through which the engine and its renderers reach a driver.
#pragma once

#include <GLES3/gl3.h>

/// Applies X(Name, NAME) to every entry point of OpenGL ES 3.0.
// clang-format off
#define ASSAY_GL_FUNCTIONS(X) \
    X(ActiveTexture, ACTIVETEXTURE) X(AttachShader, ATTACHSHADER) X(BeginQuery, BEGINQUERY) \
    X(BeginTransformFeedback, BEGINTRANSFORMFEEDBACK) X(BindAttribLocation, BINDATTRIBLOCATION) \
    X(BindBuffer, BINDBUFFER) X(BindBufferBase, BINDBUFFERBASE) \
    X(BindBufferRange, BINDBUFFERRANGE) X(BindFramebuffer, BINDFRAMEBUFFER) \
    X(BindRenderbuffer, BINDRENDERBUFFER) X(BindSampler, BINDSAMPLER) X(BindTexture, BINDTEXTURE) \
    X(BindTransformFeedback, BINDTRANSFORMFEEDBACK) X(BindVertexArray, BINDVERTEXARRAY) \
    X(BlendColor, BLENDCOLOR) X(BlendEquation, BLENDEQUATION) \
    X(BlendEquationSeparate, BLENDEQUATIONSEPARATE) X(BlendFunc, BLENDFUNC) \
    X(BlendFuncSeparate, BLENDFUNCSEPARATE) X(BlitFramebuffer, BLITFRAMEBUFFER) \
    X(BufferData, BUFFERDATA) X(BufferSubData, BUFFERSUBDATA) \
    X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS) X(Clear, CLEAR) \
    X(ClearBufferfi, CLEARBUFFERFI) X(ClearBufferfv, CLEARBUFFERFV) \
    X(ClearBufferiv, CLEARBUFFERIV) X(ClearBufferuiv, CLEARBUFFERUIV) X(ClearColor, CLEARCOLOR) \
    X(ClearDepthf, CLEARDEPTHF) X(ClearStencil, CLEARSTENCIL) X(ClientWaitSync, CLIENTWAITSYNC) \
    X(ColorMask, COLORMASK) X(CompileShader, COMPILESHADER) \
    X(CompressedTexImage2D, COMPRESSEDTEXIMAGE2D) X(CompressedTexImage3D, COMPRESSEDTEXIMAGE3D) \
    X(CompressedTexSubImage2D, COMPRESSEDTEXSUBIMAGE2D) \
    X(CompressedTexSubImage3D, COMPRESSEDTEXSUBIMAGE3D) X(CopyBufferSubData, COPYBUFFERSUBDATA) \
    X(CopyTexImage2D, COPYTEXIMAGE2D) X(CopyTexSubImage2D, COPYTEXSUBIMAGE2D) \
    X(CopyTexSubImage3D, COPYTEXSUBIMAGE3D) X(CreateProgram, CREATEPROGRAM) \
    X(CreateShader, CREATESHADER) X(CullFace, CULLFACE) X(DeleteBuffers, DELETEBUFFERS) \
    X(DeleteFramebuffers, DELETEFRAMEBUFFERS) X(DeleteProgram, DELETEPROGRAM) \
    X(DeleteQueries, DELETEQUERIES) X(DeleteRenderbuffers, DELETERENDERBUFFERS) \
    X(DeleteSamplers, DELETESAMPLERS) X(DeleteShader, DELETESHADER) X(DeleteSync, DELETESYNC) \
    X(DeleteTextures, DELETETEXTURES) X(DeleteTransformFeedbacks, DELETETRANSFORMFEEDBACKS) \
    X(DeleteVertexArrays, DELETEVERTEXARRAYS) X(DepthFunc, DEPTHFUNC) X(DepthMask, DEPTHMASK) \
    X(DepthRangef, DEPTHRANGEF) X(DetachShader, DETACHSHADER) X(Disable, DISABLE) \
    X(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY) X(DrawArrays, DRAWARRAYS) \
    X(DrawArraysInstanced, DRAWARRAYSINSTANCED) X(DrawBuffers, DRAWBUFFERS) \
    X(DrawElements, DRAWELEMENTS) X(DrawElementsInstanced, DRAWELEMENTSINSTANCED) \
    X(DrawRangeElements, DRAWRANGEELEMENTS) X(Enable, ENABLE) \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) X(EndQuery, ENDQUERY) \
    X(EndTransformFeedback, ENDTRANSFORMFEEDBACK) X(FenceSync, FENCESYNC) X(Finish, FINISH) \
    X(Flush, FLUSH) X(FlushMappedBufferRange, FLUSHMAPPEDBUFFERRANGE) \
    X(FramebufferRenderbuffer, FRAMEBUFFERRENDERBUFFER) \
    X(FramebufferTexture2D, FRAMEBUFFERTEXTURE2D) \
    X(FramebufferTextureLayer, FRAMEBUFFERTEXTURELAYER) X(FrontFace, FRONTFACE) \
    X(GenBuffers, GENBUFFERS) X(GenFramebuffers, GENFRAMEBUFFERS) X(GenQueries, GENQUERIES) \
    X(GenRenderbuffers, GENRENDERBUFFERS) X(GenSamplers, GENSAMPLERS) X(GenTextures, GENTEXTURES) \
    X(GenTransformFeedbacks, GENTRANSFORMFEEDBACKS) X(GenVertexArrays, GENVERTEXARRAYS) \
    X(GenerateMipmap, GENERATEMIPMAP) X(GetActiveAttrib, GETACTIVEATTRIB) \
    X(GetActiveUniform, GETACTIVEUNIFORM) X(GetActiveUniformBlockName, GETACTIVEUNIFORMBLOCKNAME) \
    X(GetActiveUniformBlockiv, GETACTIVEUNIFORMBLOCKIV) \
    X(GetActiveUniformsiv, GETACTIVEUNIFORMSIV) X(GetAttachedShaders, GETATTACHEDSHADERS) \
    X(GetAttribLocation, GETATTRIBLOCATION) X(GetBooleanv, GETBOOLEANV) \
    X(GetBufferParameteri64v, GETBUFFERPARAMETERI64V) \
    X(GetBufferParameteriv, GETBUFFERPARAMETERIV) X(GetBufferPointerv, GETBUFFERPOINTERV) \
    X(GetError, GETERROR) X(GetFloatv, GETFLOATV) X(GetFragDataLocation, GETFRAGDATALOCATION) \
    X(GetFramebufferAttachmentParameteriv, GETFRAMEBUFFERATTACHMENTPARAMETERIV) \
    X(GetInteger64i_v, GETINTEGER64I_V) X(GetInteger64v, GETINTEGER64V) \
    X(GetIntegeri_v, GETINTEGERI_V) X(GetIntegerv, GETINTEGERV) \
    X(GetInternalformativ, GETINTERNALFORMATIV) X(GetProgramBinary, GETPROGRAMBINARY) \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG) X(GetProgramiv, GETPROGRAMIV) \
    X(GetQueryObjectuiv, GETQUERYOBJECTUIV) X(GetQueryiv, GETQUERYIV) \
    X(GetRenderbufferParameteriv, GETRENDERBUFFERPARAMETERIV) \
    X(GetSamplerParameterfv, GETSAMPLERPARAMETERFV) \
    X(GetSamplerParameteriv, GETSAMPLERPARAMETERIV) X(GetShaderInfoLog, GETSHADERINFOLOG) \
    X(GetShaderPrecisionFormat, GETSHADERPRECISIONFORMAT) X(GetShaderSource, GETSHADERSOURCE) \
    X(GetShaderiv, GETSHADERIV) X(GetString, GETSTRING) X(GetStringi, GETSTRINGI) \
    X(GetSynciv, GETSYNCIV) X(GetTexParameterfv, GETTEXPARAMETERFV) \
    X(GetTexParameteriv, GETTEXPARAMETERIV) \
    X(GetTransformFeedbackVarying, GETTRANSFORMFEEDBACKVARYING) \
    X(GetUniformBlockIndex, GETUNIFORMBLOCKINDEX) X(GetUniformIndices, GETUNIFORMINDICES) \
    X(GetUniformLocation, GETUNIFORMLOCATION) X(GetUniformfv, GETUNIFORMFV) \
    X(GetUniformiv, GETUNIFORMIV) X(GetUniformuiv, GETUNIFORMUIV) \
    X(GetVertexAttribIiv, GETVERTEXATTRIBIIV) X(GetVertexAttribIuiv, GETVERTEXATTRIBIUIV) \
    X(GetVertexAttribPointerv, GETVERTEXATTRIBPOINTERV) X(GetVertexAttribfv, GETVERTEXATTRIBFV) \
    X(GetVertexAttribiv, GETVERTEXATTRIBIV) X(Hint, HINT) \
    X(InvalidateFramebuffer, INVALIDATEFRAMEBUFFER) \
    X(InvalidateSubFramebuffer, INVALIDATESUBFRAMEBUFFER) X(IsBuffer, ISBUFFER) \
    X(IsEnabled, ISENABLED) X(IsFramebuffer, ISFRAMEBUFFER) X(IsProgram, ISPROGRAM) \
    X(IsQuery, ISQUERY) X(IsRenderbuffer, ISRENDERBUFFER) X(IsSampler, ISSAMPLER) \
    X(IsShader, ISSHADER) X(IsSync, ISSYNC) X(IsTexture, ISTEXTURE) \
    X(IsTransformFeedback, ISTRANSFORMFEEDBACK) X(IsVertexArray, ISVERTEXARRAY) \
    X(LineWidth, LINEWIDTH) X(LinkProgram, LINKPROGRAM) X(MapBufferRange, MAPBUFFERRANGE) \
    X(PauseTransformFeedback, PAUSETRANSFORMFEEDBACK) X(PixelStorei, PIXELSTOREI) \
    X(PolygonOffset, POLYGONOFFSET) X(ProgramBinary, PROGRAMBINARY) \
    X(ProgramParameteri, PROGRAMPARAMETERI) X(ReadBuffer, READBUFFER) X(ReadPixels, READPIXELS) \
    X(ReleaseShaderCompiler, RELEASESHADERCOMPILER) X(RenderbufferStorage, RENDERBUFFERSTORAGE) \
    X(RenderbufferStorageMultisample, RENDERBUFFERSTORAGEMULTISAMPLE) \
    X(ResumeTransformFeedback, RESUMETRANSFORMFEEDBACK) X(SampleCoverage, SAMPLECOVERAGE) \
    X(SamplerParameterf, SAMPLERPARAMETERF) X(SamplerParameterfv, SAMPLERPARAMETERFV) \
    X(SamplerParameteri, SAMPLERPARAMETERI) X(SamplerParameteriv, SAMPLERPARAMETERIV) \
    X(Scissor, SCISSOR) X(ShaderBinary, SHADERBINARY) X(ShaderSource, SHADERSOURCE) \
    X(StencilFunc, STENCILFUNC) X(StencilFuncSeparate, STENCILFUNCSEPARATE) \
    X(StencilMask, STENCILMASK) X(StencilMaskSeparate, STENCILMASKSEPARATE) \
    X(StencilOp, STENCILOP) X(StencilOpSeparate, STENCILOPSEPARATE) X(TexImage2D, TEXIMAGE2D) \
    X(TexImage3D, TEXIMAGE3D) X(TexParameterf, TEXPARAMETERF) X(TexParameterfv, TEXPARAMETERFV) \
    X(TexParameteri, TEXPARAMETERI) X(TexParameteriv, TEXPARAMETERIV) \
    X(TexStorage2D, TEXSTORAGE2D) X(TexStorage3D, TEXSTORAGE3D) X(TexSubImage2D, TEXSUBIMAGE2D) \
    X(TexSubImage3D, TEXSUBIMAGE3D) X(TransformFeedbackVaryings, TRANSFORMFEEDBACKVARYINGS) \
    X(Uniform1f, UNIFORM1F) X(Uniform1fv, UNIFORM1FV) X(Uniform1i, UNIFORM1I) \
    X(Uniform1iv, UNIFORM1IV) X(Uniform1ui, UNIFORM1UI) X(Uniform1uiv, UNIFORM1UIV) \
    X(Uniform2f, UNIFORM2F) X(Uniform2fv, UNIFORM2FV) X(Uniform2i, UNIFORM2I) \
    X(Uniform2iv, UNIFORM2IV) X(Uniform2ui, UNIFORM2UI) X(Uniform2uiv, UNIFORM2UIV) \
    X(Uniform3f, UNIFORM3F) X(Uniform3fv, UNIFORM3FV) X(Uniform3i, UNIFORM3I) \
    X(Uniform3iv, UNIFORM3IV) X(Uniform3ui, UNIFORM3UI) X(Uniform3uiv, UNIFORM3UIV) \
    X(Uniform4f, UNIFORM4F) X(Uniform4fv, UNIFORM4FV) X(Uniform4i, UNIFORM4I) \
    X(Uniform4iv, UNIFORM4IV) X(Uniform4ui, UNIFORM4UI) X(Uniform4uiv, UNIFORM4UIV) \
    X(UniformBlockBinding, UNIFORMBLOCKBINDING) X(UniformMatrix2fv, UNIFORMMATRIX2FV) \
    X(UniformMatrix2x3fv, UNIFORMMATRIX2X3FV) X(UniformMatrix2x4fv, UNIFORMMATRIX2X4FV) \
    X(UniformMatrix3fv, UNIFORMMATRIX3FV) X(UniformMatrix3x2fv, UNIFORMMATRIX3X2FV) \
    X(UniformMatrix3x4fv, UNIFORMMATRIX3X4FV) X(UniformMatrix4fv, UNIFORMMATRIX4FV) \
    X(UniformMatrix4x2fv, UNIFORMMATRIX4X2FV) X(UniformMatrix4x3fv, UNIFORMMATRIX4X3FV) \
    X(UnmapBuffer, UNMAPBUFFER) X(UseProgram, USEPROGRAM) X(ValidateProgram, VALIDATEPROGRAM) \
    X(VertexAttrib1f, VERTEXATTRIB1F) X(VertexAttrib1fv, VERTEXATTRIB1FV) \
    X(VertexAttrib2f, VERTEXATTRIB2F) X(VertexAttrib2fv, VERTEXATTRIB2FV) \
    X(VertexAttrib3f, VERTEXATTRIB3F) X(VertexAttrib3fv, VERTEXATTRIB3FV) \
    X(VertexAttrib4f, VERTEXATTRIB4F) X(VertexAttrib4fv, VERTEXATTRIB4FV) \
    X(VertexAttribDivisor, VERTEXATTRIBDIVISOR) X(VertexAttribI4i, VERTEXATTRIBI4I) \
    X(VertexAttribI4iv, VERTEXATTRIBI4IV) X(VertexAttribI4ui, VERTEXATTRIBI4UI) \
    X(VertexAttribI4uiv, VERTEXATTRIBI4UIV) X(VertexAttribIPointer, VERTEXATTRIBIPOINTER) \
    X(VertexAttribPointer, VERTEXATTRIBPOINTER) X(Viewport, VIEWPORT) X(WaitSync, WAITSYNC)
// clang-format on

/// Declares one member of the table.
#define ASSAY_GL_MEMBER(name, upper) PFNGL##upper##PROC name;

/// A driver's entry points, without their `gl` prefix: `gl->DrawArrays(...)`.
typedef struct assay_gl {
    ASSAY_GL_FUNCTIONS(ASSAY_GL_MEMBER)
} assay_gl;
