//! Made by `scripts/spirv-grammar.js` from the grammar of SPIR-V 1.6, revision 4. Do not edit.

pub mod op {
    pub const NAME: u16 = 5;
    pub const MEMBER_NAME: u16 = 6;
    pub const LINE: u16 = 8;
    pub const EXTENSION: u16 = 10;
    pub const EXT_INST: u16 = 12;
    pub const MEMORY_MODEL: u16 = 14;
    pub const ENTRY_POINT: u16 = 15;
    pub const EXECUTION_MODE: u16 = 16;
    pub const CAPABILITY: u16 = 17;
    pub const TYPE_BOOL: u16 = 20;
    pub const TYPE_INT: u16 = 21;
    pub const TYPE_FLOAT: u16 = 22;
    pub const TYPE_VECTOR: u16 = 23;
    pub const TYPE_MATRIX: u16 = 24;
    pub const TYPE_IMAGE: u16 = 25;
    pub const TYPE_ARRAY: u16 = 28;
    pub const TYPE_RUNTIME_ARRAY: u16 = 29;
    pub const TYPE_STRUCT: u16 = 30;
    pub const TYPE_POINTER: u16 = 32;
    pub const TYPE_FUNCTION: u16 = 33;
    pub const CONSTANT_TRUE: u16 = 41;
    pub const CONSTANT: u16 = 43;
    pub const CONSTANT_COMPOSITE: u16 = 44;
    pub const CONSTANT_NULL: u16 = 46;
    pub const SPEC_CONSTANT: u16 = 50;
    pub const SPEC_CONSTANT_COMPOSITE: u16 = 51;
    pub const SPEC_CONSTANT_OP: u16 = 52;
    pub const FUNCTION: u16 = 54;
    pub const FUNCTION_PARAMETER: u16 = 55;
    pub const FUNCTION_END: u16 = 56;
    pub const FUNCTION_CALL: u16 = 57;
    pub const VARIABLE: u16 = 59;
    pub const LOAD: u16 = 61;
    pub const STORE: u16 = 62;
    pub const COPY_MEMORY: u16 = 63;
    pub const ACCESS_CHAIN: u16 = 65;
    pub const IN_BOUNDS_ACCESS_CHAIN: u16 = 66;
    pub const PTR_ACCESS_CHAIN: u16 = 67;
    pub const ARRAY_LENGTH: u16 = 68;
    pub const IN_BOUNDS_PTR_ACCESS_CHAIN: u16 = 70;
    pub const DECORATE: u16 = 71;
    pub const MEMBER_DECORATE: u16 = 72;
    pub const DECORATION_GROUP: u16 = 73;
    pub const VECTOR_EXTRACT_DYNAMIC: u16 = 77;
    pub const VECTOR_INSERT_DYNAMIC: u16 = 78;
    pub const VECTOR_SHUFFLE: u16 = 79;
    pub const COMPOSITE_CONSTRUCT: u16 = 80;
    pub const COMPOSITE_EXTRACT: u16 = 81;
    pub const COPY_OBJECT: u16 = 83;
    pub const TRANSPOSE: u16 = 84;
    pub const CONVERT_F_TO_U: u16 = 109;
    pub const CONVERT_S_TO_F: u16 = 111;
    pub const CONVERT_U_TO_F: u16 = 112;
    pub const U_CONVERT: u16 = 113;
    pub const S_CONVERT: u16 = 114;
    pub const F_CONVERT: u16 = 115;
    pub const CONVERT_PTR_TO_U: u16 = 117;
    pub const CONVERT_U_TO_PTR: u16 = 120;
    pub const BITCAST: u16 = 124;
    pub const S_NEGATE: u16 = 126;
    pub const I_ADD: u16 = 128;
    pub const F_ADD: u16 = 129;
    pub const I_SUB: u16 = 130;
    pub const I_MUL: u16 = 132;
    pub const F_MUL: u16 = 133;
    pub const U_DIV: u16 = 134;
    pub const U_MOD: u16 = 137;
    pub const S_REM: u16 = 138;
    pub const S_MOD: u16 = 139;
    pub const VECTOR_TIMES_SCALAR: u16 = 142;
    pub const MATRIX_TIMES_SCALAR: u16 = 143;
    pub const VECTOR_TIMES_MATRIX: u16 = 144;
    pub const OUTER_PRODUCT: u16 = 147;
    pub const DOT: u16 = 148;
    pub const I_ADD_CARRY: u16 = 149;
    pub const I_SUB_BORROW: u16 = 150;
    pub const U_MUL_EXTENDED: u16 = 151;
    pub const S_MUL_EXTENDED: u16 = 152;
    pub const ALL: u16 = 155;
    pub const LOGICAL_AND: u16 = 167;
    pub const SELECT: u16 = 169;
    pub const I_EQUAL: u16 = 170;
    pub const I_NOT_EQUAL: u16 = 171;
    pub const U_GREATER_THAN: u16 = 172;
    pub const S_GREATER_THAN: u16 = 173;
    pub const U_LESS_THAN: u16 = 176;
    pub const S_LESS_THAN: u16 = 177;
    pub const F_UNORD_GREATER_THAN_EQUAL: u16 = 191;
    pub const SHIFT_RIGHT_LOGICAL: u16 = 194;
    pub const SHIFT_RIGHT_ARITHMETIC: u16 = 195;
    pub const SHIFT_LEFT_LOGICAL: u16 = 196;
    pub const BITWISE_OR: u16 = 197;
    pub const BITWISE_AND: u16 = 199;
    pub const NOT: u16 = 200;
    pub const BIT_FIELD_INSERT: u16 = 201;
    pub const BIT_FIELD_U_EXTRACT: u16 = 203;
    pub const BIT_REVERSE: u16 = 204;
    pub const BIT_COUNT: u16 = 205;
    pub const ATOMIC_LOAD: u16 = 227;
    pub const ATOMIC_STORE: u16 = 228;
    pub const ATOMIC_COMPARE_EXCHANGE: u16 = 230;
    pub const ATOMIC_AND: u16 = 240;
    pub const ATOMIC_OR: u16 = 241;
    pub const ATOMIC_XOR: u16 = 242;
    pub const PHI: u16 = 245;
    pub const LOOP_MERGE: u16 = 246;
    pub const SELECTION_MERGE: u16 = 247;
    pub const LABEL: u16 = 248;
    pub const BRANCH: u16 = 249;
    pub const BRANCH_CONDITIONAL: u16 = 250;
    pub const SWITCH: u16 = 251;
    pub const RETURN_VALUE: u16 = 254;
    pub const GROUP_BROADCAST: u16 = 263;
    pub const GROUP_S_MIN: u16 = 268;
    pub const GROUP_S_MAX: u16 = 271;
    pub const NO_LINE: u16 = 317;
    pub const EXECUTION_MODE_ID: u16 = 331;
    pub const DECORATE_ID: u16 = 332;
    pub const GROUP_NON_UNIFORM_ALL_EQUAL: u16 = 336;
    pub const GROUP_NON_UNIFORM_BROADCAST_FIRST: u16 = 338;
    pub const GROUP_NON_UNIFORM_BALLOT_BIT_EXTRACT: u16 = 341;
    pub const GROUP_NON_UNIFORM_SHUFFLE: u16 = 345;
    pub const GROUP_NON_UNIFORM_SHUFFLE_DOWN: u16 = 348;
    pub const GROUP_NON_UNIFORM_S_MIN: u16 = 353;
    pub const GROUP_NON_UNIFORM_S_MAX: u16 = 356;
    pub const GROUP_NON_UNIFORM_BITWISE_AND: u16 = 359;
    pub const GROUP_NON_UNIFORM_BITWISE_XOR: u16 = 361;
    pub const GROUP_NON_UNIFORM_QUAD_BROADCAST: u16 = 365;
    pub const GROUP_NON_UNIFORM_QUAD_SWAP: u16 = 366;
    pub const SUBGROUP_FIRST_INVOCATION_KHR: u16 = 4422;
    pub const FMA_KHR: u16 = 4427;
    pub const SUBGROUP_ALL_EQUAL_KHR: u16 = 4430;
    pub const GROUP_NON_UNIFORM_ROTATE_KHR: u16 = 4431;
    pub const SUBGROUP_READ_INVOCATION_KHR: u16 = 4432;
    pub const EXT_INST_WITH_FORWARD_REFS_KHR: u16 = 4433;
    pub const CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR: u16 = 4447;
    pub const SU_DOT: u16 = 4452;
    pub const S_DOT_ACC_SAT: u16 = 4453;
    pub const U_DOT_ACC_SAT: u16 = 4454;
    pub const SU_DOT_ACC_SAT: u16 = 4455;
    pub const TYPE_COOPERATIVE_MATRIX_KHR: u16 = 4456;
    pub const GROUP_S_MIN_NON_UNIFORM_AMD: u16 = 5004;
    pub const GROUP_S_MAX_NON_UNIFORM_AMD: u16 = 5007;
    pub const READ_CLOCK_KHR: u16 = 5056;
    pub const TYPE_COOPERATIVE_MATRIX_NV: u16 = 5358;
    pub const ATOMIC_F_MIN_EXT: u16 = 5614;
    pub const ATOMIC_F_MAX_EXT: u16 = 5615;
    pub const DECORATE_STRING: u16 = 5632;
    pub const MEMBER_DECORATE_STRING: u16 = 5633;
    pub const ATOMIC_F_ADD_EXT: u16 = 6035;
    pub const F_DOT2_MIX_ACC32_VALVE: u16 = 6916;
    pub const F_DOT2_MIX_ACC16_VALVE: u16 = 6917;
}

pub mod glsl {
    pub const ROUND: u32 = 1;
    pub const F_SIGN: u32 = 6;
    pub const S_SIGN: u32 = 7;
    pub const DETERMINANT: u32 = 33;
    pub const MATRIX_INVERSE: u32 = 34;
    pub const MODF: u32 = 35;
    pub const MODF_STRUCT: u32 = 36;
    pub const FREXP: u32 = 51;
    pub const FREXP_STRUCT: u32 = 52;
    pub const LDEXP: u32 = 53;
    pub const PACK_DOUBLE2X32: u32 = 59;
    pub const UNPACK_DOUBLE2X32: u32 = 65;
    pub const DISTANCE: u32 = 67;
    pub const FACE_FORWARD: u32 = 70;
    pub const REFLECT: u32 = 71;
    pub const REFRACT: u32 = 72;
    pub const FIND_I_LSB: u32 = 73;
    pub const FIND_S_MSB: u32 = 74;
    pub const FIND_U_MSB: u32 = 75;
}

pub mod capability {
    pub const FLOAT16: u32 = 9;
    pub const FLOAT64: u32 = 10;
    pub const INT64: u32 = 11;
    pub const INT64_ATOMICS: u32 = 12;
    pub const INT16: u32 = 22;
    pub const INT8: u32 = 39;
    pub const WORKGROUP_MEMORY_EXPLICIT_LAYOUT_KHR: u32 = 4428;
    pub const WORKGROUP_MEMORY_EXPLICIT_LAYOUT8_BIT_ACCESS_KHR: u32 = 4429;
    pub const WORKGROUP_MEMORY_EXPLICIT_LAYOUT16_BIT_ACCESS_KHR: u32 = 4430;
    pub const STORAGE_BUFFER16_BIT_ACCESS: u32 = 4433;
    pub const STORAGE_INPUT_OUTPUT16: u32 = 4436;
    pub const STORAGE_BUFFER8_BIT_ACCESS: u32 = 4448;
    pub const STORAGE_PUSH_CONSTANT8: u32 = 4450;
    pub const DENORM_PRESERVE: u32 = 4464;
    pub const ROUNDING_MODE_RTZ: u32 = 4468;
    pub const FLOAT16_IMAGE_AMD: u32 = 5008;
    pub const INT64_IMAGE_EXT: u32 = 5016;
    pub const SHADER64_BIT_INDEXING_EXT: u32 = 5426;
    pub const ATOMIC_FLOAT64_MIN_MAX_EXT: u32 = 5613;
    pub const DOT_PRODUCT_INPUT_ALL: u32 = 6016;
    pub const DOT_PRODUCT_INPUT4X8_BIT: u32 = 6017;
    pub const ATOMIC_FLOAT64_ADD_EXT: u32 = 6034;
    pub const DOT_PRODUCT_FLOAT16_ACC_FLOAT32_VALVE: u32 = 6912;
    pub const DOT_PRODUCT_FLOAT16_ACC_FLOAT16_VALVE: u32 = 6913;
}

pub mod class {
    pub const INPUT: u32 = 1;
    pub const UNIFORM: u32 = 2;
    pub const OUTPUT: u32 = 3;
    pub const WORKGROUP: u32 = 4;
    pub const PRIVATE: u32 = 6;
    pub const FUNCTION: u32 = 7;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
    pub const SHADER_RECORD_BUFFER_KHR: u32 = 5343;
    pub const PHYSICAL_STORAGE_BUFFER: u32 = 5349;
}

pub mod decoration {
    pub const RELAXED_PRECISION: u32 = 0;
    pub const SPEC_ID: u32 = 1;
    pub const BLOCK: u32 = 2;
    pub const BUFFER_BLOCK: u32 = 3;
    pub const ROW_MAJOR: u32 = 4;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const MATRIX_STRIDE: u32 = 7;
    pub const BUILT_IN: u32 = 11;
    pub const VOLATILE: u32 = 21;
    pub const COHERENT: u32 = 23;
    pub const NON_WRITABLE: u32 = 24;
    pub const NON_READABLE: u32 = 25;
    pub const LOCATION: u32 = 30;
    pub const COMPONENT: u32 = 31;
    pub const OFFSET: u32 = 35;
    pub const FP_ROUNDING_MODE: u32 = 39;
    pub const FP_FAST_MATH_MODE: u32 = 40;
    pub const NO_CONTRACTION: u32 = 42;
    pub const NO_SIGNED_WRAP: u32 = 4469;
    pub const NO_UNSIGNED_WRAP: u32 = 4470;
    pub const NON_UNIFORM: u32 = 5300;
}

pub mod mode {
    pub const DENORM_PRESERVE: u32 = 4459;
    pub const DENORM_FLUSH_TO_ZERO: u32 = 4460;
    pub const SIGNED_ZERO_INF_NAN_PRESERVE: u32 = 4461;
    pub const ROUNDING_MODE_RTZ: u32 = 4463;
    pub const FP_FAST_MATH_DEFAULT: u32 = 6028;
}

pub mod model {
    pub const VERTEX: u32 = 0;
}

pub mod access {
    pub const ALIGNED: u32 = 2;
}

pub mod memory_model {
    pub const VULKAN: u32 = 3;
}

pub mod rounding {
    pub const RTE: u32 = 0;
}

pub mod scope {
    pub const DEVICE: u32 = 1;
    pub const WORKGROUP: u32 = 2;
    pub const QUEUE_FAMILY: u32 = 5;
}

#[rustfmt::skip]
pub static READS_SIGNED: [u16; 21] = [
    111, 114, 126, 135, 138, 139, 152, 173, 175, 177, 179, 268, 271, 353, 356, 4450, 4452, 4453,
    4455, 5004, 5007,
];

#[rustfmt::skip]
pub static READS_UNSIGNED: [u16; 29] = [
    112, 113, 120, 134, 137, 151, 172, 174, 176, 178, 267, 270, 354, 357, 4447, 4451, 4454, 5003,
    5006, 5391, 5392, 5395, 5585, 5586, 5590, 5592, 5594, 5596, 5598,
];

#[rustfmt::skip]
pub static GLSL_READS_SIGNED: [u8; 5] = [
    5, 7, 39, 42, 45,
];

#[rustfmt::skip]
pub static GLSL_READS_UNSIGNED: [u8; 3] = [
    38, 41, 44,
];

#[rustfmt::skip]
pub static RUN_STARTS: [u16; 390] = [
    0, 1, 2, 5, 7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 18, 19, 21, 23, 25, 26, 31, 32, 33, 38, 39, 40,
    41, 43, 44, 45, 46, 47, 48, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 64, 65, 68, 69,
    71, 73, 74, 75, 76, 77, 79, 80, 81, 82, 83, 85, 86, 87, 89, 91, 93, 95, 96, 98, 99, 100, 108,
    109, 123, 124, 125, 126, 153, 154, 192, 194, 206, 207, 216, 218, 222, 224, 226, 227, 228, 229,
    243, 245, 246, 247, 248, 249, 250, 251, 252, 256, 258, 259, 260, 261, 264, 272, 274, 280, 282,
    287, 289, 291, 297, 299, 301, 303, 305, 307, 309, 311, 313, 314, 316, 317, 318, 319, 320, 321,
    322, 323, 324, 327, 328, 329, 330, 331, 333, 342, 343, 349, 365, 367, 400, 401, 404, 4160, 4163,
    4164, 4165, 4166, 4167, 4181, 4182, 4183, 4185, 4187, 4190, 4191, 4416, 4417, 4418, 4419, 4421,
    4423, 4425, 4426, 4427, 4433, 4434, 4435, 4445, 4447, 4448, 4450, 4453, 4456, 4457, 4458, 4459,
    4460, 4464, 4472, 4473, 4477, 4478, 4479, 4484, 4497, 4498, 4500, 4504, 4540, 4543, 5000, 5008,
    5011, 5013, 5056, 5057, 5074, 5075, 5076, 5077, 5078, 5079, 5090, 5091, 5101, 5102, 5103, 5105,
    5110, 5112, 5115, 5116, 5119, 5120, 5121, 5122, 5126, 5127, 5128, 5129, 5130, 5147, 5149, 5158,
    5160, 5249, 5252, 5256, 5257, 5259, 5265, 5266, 5267, 5279, 5281, 5282, 5283, 5284, 5288, 5289,
    5290, 5292, 5293, 5294, 5296, 5297, 5299, 5300, 5302, 5303, 5304, 5307, 5309, 5313, 5314, 5320,
    5321, 5322, 5335, 5340, 5341, 5342, 5344, 5345, 5353, 5358, 5359, 5360, 5361, 5363, 5364, 5366,
    5367, 5368, 5369, 5370, 5372, 5380, 5381, 5383, 5384, 5385, 5390, 5391, 5397, 5398, 5399, 5427,
    5440, 5571, 5576, 5577, 5578, 5579, 5580, 5581, 5582, 5585, 5599, 5600, 5602, 5609, 5610, 5611,
    5612, 5614, 5616, 5630, 5631, 5632, 5634, 5699, 5700, 5713, 5817, 5818, 5820, 5821, 5840, 5844,
    5846, 5883, 5887, 5888, 5911, 5914, 5923, 5934, 5935, 5938, 5939, 5946, 5948, 5949, 5950, 6016,
    6033, 6035, 6036, 6086, 6087, 6090, 6091, 6093, 6096, 6097, 6116, 6118, 6142, 6144, 6145, 6146,
    6163, 6164, 6165, 6166, 6167, 6199, 6200, 6221, 6222, 6231, 6236, 6237, 6238, 6242, 6243, 6244,
    6245, 6248, 6250, 6251, 6254, 6255, 6401, 6409, 6426, 6427, 6428, 6429, 6430, 6529, 6532, 6916,
    6919,
];

#[rustfmt::skip]
pub static RUN_SHAPES: [u8; 390] = [
    92, 94, 0, 4, 1, 4, 255, 0, 1, 38, 255, 0, 4, 32, 255, 29, 1, 37, 5, 29, 1, 33, 29, 33, 36, 255,
    94, 66, 94, 66, 94, 255, 94, 66, 94, 98, 255, 98, 94, 92, 94, 255, 34, 30, 6, 8, 12, 30, 38, 30,
    4, 29, 28, 4, 255, 94, 74, 94, 70, 74, 94, 255, 30, 42, 46, 42, 46, 42, 46, 42, 44, 30, 255,
    158, 166, 158, 255, 158, 255, 158, 255, 158, 255, 158, 255, 28, 255, 28, 255, 30, 28, 30, 255,
    94, 72, 100, 93, 92, 76, 72, 92, 100, 255, 158, 156, 158, 166, 255, 30, 28, 30, 28, 255, 30, 28,
    30, 28, 30, 42, 46, 42, 46, 42, 46, 30, 28, 30, 28, 42, 94, 29, 2, 30, 29, 30, 28, 0, 4, 158,
    166, 158, 166, 158, 255, 94, 30, 255, 30, 29, 42, 44, 30, 255, 34, 4, 30, 28, 255, 33, 255, 92,
    33, 34, 30, 158, 30, 42, 28, 158, 38, 158, 255, 28, 30, 28, 170, 174, 29, 14, 16, 174, 94, 255,
    29, 28, 30, 255, 30, 255, 158, 255, 30, 255, 94, 255, 166, 255, 30, 255, 30, 255, 30, 28, 29,
    255, 30, 255, 30, 255, 30, 255, 1, 255, 158, 255, 33, 255, 30, 255, 92, 255, 30, 4, 255, 94,
    255, 66, 255, 94, 255, 28, 30, 28, 30, 28, 30, 28, 30, 28, 29, 255, 50, 255, 29, 62, 28, 62,
    158, 28, 158, 255, 28, 30, 10, 12, 28, 30, 28, 29, 28, 30, 28, 30, 28, 30, 29, 255, 28, 30, 255,
    29, 14, 16, 30, 255, 28, 166, 14, 12, 94, 29, 30, 92, 30, 255, 30, 255, 158, 30, 32, 50, 255,
    30, 255, 158, 156, 158, 156, 255, 158, 156, 255, 30, 255, 30, 255, 1, 10, 30, 255, 30, 255, 92,
    94, 4, 255, 30, 29, 30, 255, 30, 28, 255, 6, 255, 6, 255, 0, 255, 29, 255, 6, 30, 255, 30, 255,
    30, 255, 30, 255, 30, 255, 30, 255, 33, 255, 28, 92, 255, 94, 255, 158, 255, 28, 255, 94, 255,
    6, 28, 30, 28, 255, 29, 255, 136, 255, 156, 255, 178, 255, 158, 255, 30, 255, 4, 36, 66, 94,
    255, 166, 255, 158, 255, 38, 40, 255, 30, 255, 30, 255,
];

#[rustfmt::skip]
pub static NAMED: [u16; 200] = [
    109, 110, 111, 112, 113, 114, 115, 116, 117, 120, 124, 126, 127, 128, 129, 130, 131, 132, 133,
    134, 135, 136, 137, 138, 139, 140, 141, 142, 143, 144, 145, 146, 147, 148, 149, 150, 151, 152,
    154, 155, 156, 157, 169, 170, 171, 172, 173, 174, 175, 176, 177, 178, 179, 180, 181, 182, 183,
    184, 185, 186, 187, 188, 189, 190, 191, 194, 195, 196, 197, 198, 199, 200, 201, 202, 203, 204,
    205, 227, 228, 229, 230, 232, 233, 234, 235, 236, 237, 238, 239, 240, 241, 242, 334, 335, 336,
    337, 338, 345, 346, 347, 348, 349, 350, 351, 352, 353, 354, 355, 356, 357, 358, 359, 360, 361,
    362, 363, 364, 365, 366, 4427, 4450, 4451, 4452, 4453, 4454, 4455, 4459, 5110, 5111, 5614, 5615,
    6035, 32769, 32770, 32771, 32772, 32773, 32774, 32775, 32776, 32777, 32778, 32779, 32780, 32781,
    32782, 32783, 32784, 32785, 32786, 32787, 32788, 32789, 32790, 32791, 32792, 32793, 32794,
    32795, 32796, 32797, 32798, 32799, 32800, 32801, 32802, 32803, 32804, 32805, 32806, 32807,
    32808, 32809, 32810, 32811, 32812, 32813, 32814, 32815, 32816, 32817, 32818, 32819, 32820,
    32821, 32827, 32833, 32834, 32835, 32836, 32837, 32838, 32839, 32840, 32841, 32842, 32843,
    32847, 32848, 32849,
];

pub static NAMES: &str = "\
OpConvertFToU OpConvertFToS OpConvertSToF OpConvertUToF OpUConvert OpSConvert OpFConvert
OpQuantizeToF16 OpConvertPtrToU OpConvertUToPtr OpBitcast OpSNegate OpFNegate OpIAdd OpFAdd
OpISub OpFSub OpIMul OpFMul OpUDiv OpSDiv OpFDiv OpUMod OpSRem OpSMod OpFRem OpFMod
OpVectorTimesScalar OpMatrixTimesScalar OpVectorTimesMatrix OpMatrixTimesVector
OpMatrixTimesMatrix OpOuterProduct OpDot OpIAddCarry OpISubBorrow OpUMulExtended OpSMulExtended
OpAny OpAll OpIsNan OpIsInf OpSelect OpIEqual OpINotEqual OpUGreaterThan OpSGreaterThan
OpUGreaterThanEqual OpSGreaterThanEqual OpULessThan OpSLessThan OpULessThanEqual
OpSLessThanEqual OpFOrdEqual OpFUnordEqual OpFOrdNotEqual OpFUnordNotEqual OpFOrdLessThan
OpFUnordLessThan OpFOrdGreaterThan OpFUnordGreaterThan OpFOrdLessThanEqual
OpFUnordLessThanEqual OpFOrdGreaterThanEqual OpFUnordGreaterThanEqual OpShiftRightLogical
OpShiftRightArithmetic OpShiftLeftLogical OpBitwiseOr OpBitwiseXor OpBitwiseAnd OpNot
OpBitFieldInsert OpBitFieldSExtract OpBitFieldUExtract OpBitReverse OpBitCount OpAtomicLoad
OpAtomicStore OpAtomicExchange OpAtomicCompareExchange OpAtomicIIncrement OpAtomicIDecrement
OpAtomicIAdd OpAtomicISub OpAtomicSMin OpAtomicUMin OpAtomicSMax OpAtomicUMax OpAtomicAnd
OpAtomicOr OpAtomicXor OpGroupNonUniformAll OpGroupNonUniformAny OpGroupNonUniformAllEqual
OpGroupNonUniformBroadcast OpGroupNonUniformBroadcastFirst OpGroupNonUniformShuffle
OpGroupNonUniformShuffleXor OpGroupNonUniformShuffleUp OpGroupNonUniformShuffleDown
OpGroupNonUniformIAdd OpGroupNonUniformFAdd OpGroupNonUniformIMul OpGroupNonUniformFMul
OpGroupNonUniformSMin OpGroupNonUniformUMin OpGroupNonUniformFMin OpGroupNonUniformSMax
OpGroupNonUniformUMax OpGroupNonUniformFMax OpGroupNonUniformBitwiseAnd
OpGroupNonUniformBitwiseOr OpGroupNonUniformBitwiseXor OpGroupNonUniformLogicalAnd
OpGroupNonUniformLogicalOr OpGroupNonUniformLogicalXor OpGroupNonUniformQuadBroadcast
OpGroupNonUniformQuadSwap OpFmaKHR OpSDot OpUDot OpSUDot OpSDotAccSat OpUDotAccSat
OpSUDotAccSat OpCooperativeMatrixMulAddKHR OpGroupNonUniformQuadAllKHR
OpGroupNonUniformQuadAnyKHR OpAtomicFMinEXT OpAtomicFMaxEXT OpAtomicFAddEXT Round RoundEven
Trunc FAbs SAbs FSign SSign Floor Ceil Fract Radians Degrees Sin Cos Tan Asin Acos Atan Sinh
Cosh Tanh Asinh Acosh Atanh Atan2 Pow Exp Log Exp2 Log2 Sqrt InverseSqrt Determinant
MatrixInverse Modf ModfStruct FMin UMin SMin FMax UMax SMax FClamp UClamp SClamp FMix IMix Step
SmoothStep Fma Frexp FrexpStruct Ldexp PackDouble2x32 UnpackDouble2x32 Length Distance Cross
Normalize FaceForward Reflect Refract FindILsb FindSMsb FindUMsb NMin NMax NClamp
";
