// Times shaders on Vulkan: host BINDINGS WIDTH HEIGHT CLOCK
//
// BINDINGS has a letter for each binding of set 0: `u` or `r` for the file `uniforms` as a uniform
// or a storage buffer, `n` or `l` for the file `texture` with nearest or linear filtering, `w` for
// the output of a compute shader, and `-` for none. The file `push` holds the push constants.
// CLOCK is `cpu` or `wall`. Each line of the input is answered with the milliseconds that it took:
//
//   create N   makes pipeline N from N.vert and N.frag, or from N.comp, and runs a few pixels
//   run N K    runs pipeline N over the whole picture, K times
//   save N     writes the last picture to N.picture, as four floats a pixel
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define MUST(call) must(call, #call)
#define MOST_BYTES (16 << 20)
#define MOST_BINDINGS 32
#define MOST_PIPELINES 16
#define WORKGROUP_SIZE 64
#define PICTURE_FORMAT VK_FORMAT_R32G32B32A32_SFLOAT

static const VkExtent3D TEXTURE_SIZE = {256, 224, 1};
static const VkImageSubresourceRange WHOLE_IMAGE = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
static const VkImageSubresourceLayers FIRST_LAYER = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
/** Each corner's position and texture coordinate, as RetroArch gives them. */
static const float QUAD[4][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};

typedef struct { VkBuffer handle; void *bytes; } Buffer;
typedef struct { VkImage handle; VkImageView view; } Image;

static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;
static VkCommandBuffer commands;
static VkPipelineLayout layout;
static VkDescriptorSet set;
static VkExtent2D size;
static Buffer quad, output;
static Image target;
static char push[256];
static uint32_t push_size;
static int is_compute;

static void must(int result, const char *call) {
  if (result >= 0) return;
  fprintf(stderr, "%s gave %d\n", call, result);
  exit(1);
}

static size_t read_file(const char *path, void *bytes, size_t most) {
  FILE *file = fopen(path, "rb");
  must(file ? 0 : -1, path);
  size_t count = fread(bytes, 1, most, file);
  fclose(file);
  return count;
}

static void open_device(void) {
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo about = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
  VkInstance instance;
  MUST(vkCreateInstance(&about, NULL, &instance));
  MUST(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  VkPhysicalDeviceVulkan13Features features = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                               .dynamicRendering = VK_TRUE};
  VkDeviceQueueCreateInfo family = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                    .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &family};
  MUST(vkCreateDevice(physical, &info, NULL, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO),
                                  .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  VkCommandBufferAllocateInfo request = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                         .commandBufferCount = 1};
  MUST(vkCreateCommandPool(device, &pool, NULL, &request.commandPool));
  MUST(vkAllocateCommandBuffers(device, &request, &commands));
}

static void begin(void) {
  MUST(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
}

static void finish(void) {
  VkMemoryBarrier all = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                         .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all,
                       0, NULL, 0, NULL);
  MUST(vkEndCommandBuffer(commands));
  VkSubmitInfo work = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
  MUST(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
  MUST(vkQueueWaitIdle(queue));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  // Vulkan promises that there is one.
  uint32_t kind = 0;
  while (!(needs.memoryTypeBits >> kind & 1) || ~kinds.memoryTypes[kind].propertyFlags & wanted)
    kind++;
  VkMemoryAllocateInfo request = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
                                  .memoryTypeIndex = kind};
  VkDeviceMemory memory;
  MUST(vkAllocateMemory(device, &request, NULL, &memory));
  return memory;
}

static Buffer make_buffer(size_t bytes, VkBufferUsageFlags usage) {
  Buffer buffer;
  VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = bytes, .usage = usage};
  MUST(vkCreateBuffer(device, &info, NULL, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer.handle, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  MUST(vkBindBufferMemory(device, buffer.handle, memory, 0));
  MUST(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.bytes));
  return buffer;
}

static Buffer load_buffer(const char *path, size_t bytes, VkBufferUsageFlags usage) {
  Buffer buffer = make_buffer(bytes, usage);
  read_file(path, buffer.bytes, bytes);
  return buffer;
}

/** In the general layout, where it stays. */
static Image make_image(VkFormat format, VkExtent3D extent, VkImageUsageFlags usage) {
  Image image;
  VkImageCreateInfo info = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D,
                            .format = format, .extent = extent, .mipLevels = 1, .arrayLayers = 1,
                            .samples = VK_SAMPLE_COUNT_1_BIT, .usage = usage};
  MUST(vkCreateImage(device, &info, NULL, &image.handle));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image.handle, &needs);
  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  MUST(vkBindImageMemory(device, image.handle, memory, 0));
  VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = image.handle,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                .subresourceRange = WHOLE_IMAGE};
  MUST(vkCreateImageView(device, &view, NULL, &image.view));
  VkImageMemoryBarrier to_general = {TYPE(IMAGE_MEMORY_BARRIER), .image = image.handle,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .subresourceRange = WHOLE_IMAGE};
  begin();
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &to_general);
  finish();
  return image;
}

static VkDescriptorImageInfo load_texture(VkFilter filter) {
  size_t bytes = TEXTURE_SIZE.width * TEXTURE_SIZE.height * 4;
  Buffer texels = load_buffer("texture", bytes, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
  Image image = make_image(VK_FORMAT_R8G8B8A8_UNORM, TEXTURE_SIZE,
                           VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
  VkBufferImageCopy all = {.imageSubresource = FIRST_LAYER, .imageExtent = TEXTURE_SIZE};
  begin();
  vkCmdCopyBufferToImage(commands, texels.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &all);
  finish();
  VkSamplerAddressMode edge = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  VkSamplerCreateInfo info = {TYPE(SAMPLER_CREATE_INFO), .magFilter = filter, .minFilter = filter,
                              .addressModeU = edge, .addressModeV = edge, .addressModeW = edge};
  VkDescriptorImageInfo texture = {.imageView = image.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  MUST(vkCreateSampler(device, &info, NULL, &texture.sampler));
  return texture;
}

static VkDescriptorType descriptor_type(char letter) {
  if (letter == 'u') return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  if (letter == 'r' || letter == 'w') return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static void bind(const char *letters) {
  VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
  VkDescriptorPoolSize sizes[MOST_BINDINGS];
  uint32_t count = 0;
  for (uint32_t at = 0; letters[at]; at++) {
    if (letters[at] == '-') continue;
    VkDescriptorType type = descriptor_type(letters[at]);
    bindings[count] = (VkDescriptorSetLayoutBinding){at, type, 1, VK_SHADER_STAGE_ALL, NULL};
    sizes[count++] = (VkDescriptorPoolSize){type, 1};
  }
  VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = count, .pBindings = bindings};
  VkDescriptorSetLayout set_layout;
  MUST(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
  push_size = read_file("push", push, sizeof push);
  VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, push_size};
  VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                     .pSetLayouts = &set_layout, .pPushConstantRanges = &range,
                                     .pushConstantRangeCount = push_size > 0};
  MUST(vkCreatePipelineLayout(device, &info, NULL, &layout));
  VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                     .poolSizeCount = count, .pPoolSizes = sizes};
  VkDescriptorSetAllocateInfo request = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                         .descriptorSetCount = 1, .pSetLayouts = &set_layout};
  MUST(vkCreateDescriptorPool(device, &pool, NULL, &request.descriptorPool));
  MUST(vkAllocateDescriptorSets(device, &request, &set));

  VkBufferUsageFlags usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  Buffer uniforms = load_buffer("uniforms", 16384, usage);
  for (uint32_t index = 0; index < count; index++) {
    char letter = letters[bindings[index].binding];
    VkDescriptorBufferInfo buffer = {(letter == 'w' ? output : uniforms).handle, 0, VK_WHOLE_SIZE};
    VkDescriptorImageInfo texture = {0};
    if (letter == 'n') texture = load_texture(VK_FILTER_NEAREST);
    if (letter == 'l') texture = load_texture(VK_FILTER_LINEAR);
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .descriptorCount = 1,
                                  .dstBinding = bindings[index].binding, .pBufferInfo = &buffer,
                                  .descriptorType = descriptor_type(letter), .pImageInfo = &texture};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
}

static VkPipelineShaderStageCreateInfo load_stage(int number, const char *extension,
                                                  VkShaderStageFlagBits kind) {
  static uint32_t words[MOST_BYTES / 4];
  char path[32];
  snprintf(path, sizeof path, "%d.%s", number, extension);
  VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .pCode = words,
                                     .codeSize = read_file(path, words, sizeof words)};
  VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = kind,
                                           .pName = "main"};
  MUST(vkCreateShaderModule(device, &module, NULL, &stage.module));
  return stage;
}

static VkPipeline create_compute(int number) {
  VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
                                      .stage = load_stage(number, "comp", VK_SHADER_STAGE_COMPUTE_BIT)};
  VkPipeline pipeline;
  MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static VkPipeline create_graphics(int number) {
  VkPipelineShaderStageCreateInfo stages[] = {load_stage(number, "vert", VK_SHADER_STAGE_VERTEX_BIT),
                                              load_stage(number, "frag", VK_SHADER_STAGE_FRAGMENT_BIT)};
  VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32_SFLOAT, 0},
                                                    {1, 0, VK_FORMAT_R32G32_SFLOAT, 0}};
  VkGraphicsPipelineCreateInfo info = {
      TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 2, .pStages = stages, .layout = layout,
      .pNext = &(VkPipelineRenderingCreateInfo){
          TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
          .pColorAttachmentFormats = &(VkFormat){PICTURE_FORMAT}},
      .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
          TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = 1,
          .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof QUAD[0]},
          .vertexAttributeDescriptionCount = 2, .pVertexAttributeDescriptions = attributes},
      .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
          TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
          .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP},
      .pViewportState = &(VkPipelineViewportStateCreateInfo){
          TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1,
          .pViewports = &(VkViewport){0, 0, size.width, size.height, 0, 1}},
      .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
          TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
      .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
          TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1},
      .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
          TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
          .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}},
      .pDynamicState = &(VkPipelineDynamicStateCreateInfo){
          TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), .dynamicStateCount = 1,
          .pDynamicStates = &(VkDynamicState){VK_DYNAMIC_STATE_SCISSOR}}};
  VkPipeline pipeline;
  MUST(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void draw(VkExtent2D area, int times) {
  VkRenderingAttachmentInfo colour = {TYPE(RENDERING_ATTACHMENT_INFO), .imageView = target.view,
                                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE};
  VkRenderingInfo pass = {TYPE(RENDERING_INFO), .renderArea.extent = area, .layerCount = 1,
                          .colorAttachmentCount = 1, .pColorAttachments = &colour};
  vkCmdBeginRendering(commands, &pass);
  vkCmdSetScissor(commands, 0, 1, &pass.renderArea);
  vkCmdBindVertexBuffers(commands, 0, 1, &quad.handle, &(VkDeviceSize){0});
  for (int time = 0; time < times; time++) vkCmdDraw(commands, 4, 1, 0, 0);
  vkCmdEndRendering(commands);
}

/** A compute shader has one invocation for each of a pixel's four floats. */
static void run(VkPipeline pipeline, VkExtent2D area, int times) {
  VkPipelineBindPoint point =
      is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  begin();
  vkCmdBindPipeline(commands, point, pipeline);
  vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &set, 0, NULL);
  if (push_size) vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, push_size, push);
  if (is_compute) vkCmdDispatch(commands, area.width * area.height * 4 / WORKGROUP_SIZE, times, 1);
  else draw(area, times);
  finish();
}

static void save(int number) {
  if (!is_compute) {
    VkBufferImageCopy all = {.imageSubresource = FIRST_LAYER,
                             .imageExtent = {size.width, size.height, 1}};
    begin();
    vkCmdCopyImageToBuffer(commands, target.handle, VK_IMAGE_LAYOUT_GENERAL, output.handle, 1, &all);
    finish();
  }
  char path[32];
  snprintf(path, sizeof path, "%d.picture", number);
  FILE *file = fopen(path, "wb");
  must(file ? 0 : -1, path);
  fwrite(output.bytes, sizeof(float[4]), size.width * size.height, file);
  fclose(file);
}

static double milliseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int count, char **arguments) {
  must(count == 5 ? 0 : -1, "usage: host BINDINGS WIDTH HEIGHT CLOCK");
  is_compute = strchr(arguments[1], 'w') != NULL;
  size = (VkExtent2D){atoi(arguments[2]), atoi(arguments[3])};
  clockid_t clock = strcmp(arguments[4], "cpu") ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID;

  open_device();
  quad = make_buffer(sizeof QUAD, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  memcpy(quad.bytes, QUAD, sizeof QUAD);
  output = make_buffer(size.width * size.height * sizeof(float[4]),
                       VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  target = make_image(PICTURE_FORMAT, (VkExtent3D){size.width, size.height, 1},
                      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
  bind(arguments[1]);

  VkPipeline pipelines[MOST_PIPELINES];
  char line[64];
  while (fgets(line, sizeof line, stdin)) {
    int number, times;
    double start = milliseconds(clock);
    if (sscanf(line, "create %d", &number) == 1) {
      pipelines[number] = is_compute ? create_compute(number) : create_graphics(number);
      // Drivers on a CPU leave most of their compiling until the first use.
      run(pipelines[number], (VkExtent2D){4, 4}, 1);
    } else if (sscanf(line, "run %d %d", &number, &times) == 2) {
      run(pipelines[number], size, times);
    } else if (sscanf(line, "save %d", &number) == 1) {
      save(number);
    } else {
      must(-1, line);
    }
    printf("%f\n", milliseconds(clock) - start);
    fflush(stdout);
  }
}
