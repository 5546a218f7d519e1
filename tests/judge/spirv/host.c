// Runs a compute shader over one buffer: host MODULE GROUPS [BYTES:BITS...] < buffer > buffer
//
// Binding 0 is the buffer as storage, and binding 1 is its start as a uniform. The push constants are
// its address, and then its bytes from 8 to 128. Each BYTES:BITS sets the next specialization constant,
// and one of 8 bytes is two, as docs/doubles-spirv.md says.
//
// Or draws one point: host VERTEX FRAGMENT < buffer > buffer
//
// The attribute at each location is the next 16 bytes of the buffer, as four unsigned words.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define MOST_BYTES (16 << 20)
#define MOST_UNIFORM_BYTES 16384
#define PUSHED_BYTES 128
#define MOST_CONSTANTS 16
#define HIGH_WORD_ID 32768
#define LOCATIONS 16
#define STAGES (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define MUST(call) must(call, #call)

static VkPhysicalDevice physical;
static VkDevice device;

static void must(int result, const char *call) {
  if (result >= 0) return;
  fprintf(stderr, "%s gave %d\n", call, result);
  exit(1);
}

// With every feature that the driver has. The first queue family computes on all that we use.
static void open_device(void) {
  VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo about = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
  VkInstance instance;
  MUST(vkCreateInstance(&about, NULL, &instance));
  MUST(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
  VkPhysicalDeviceVulkan13Features newest = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)};
  VkPhysicalDeviceVulkan12Features newer = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), &newest};
  VkPhysicalDeviceVulkan11Features older = {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES), &newer};
  VkPhysicalDeviceFeatures2 features = {TYPE(PHYSICAL_DEVICE_FEATURES_2), &older};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), &features, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue};
  MUST(vkCreateDevice(physical, &info, NULL, &device));
}

static VkBuffer mapped_buffer(size_t size, void **mapping) {
  VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = size,
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                      VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkBuffer buffer;
  MUST(vkCreateBuffer(device, &info, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  uint32_t wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // Vulkan promises that there is one.
  uint32_t kind = 0;
  while (!(needs.memoryTypeBits >> kind & 1) || ~kinds.memoryTypes[kind].propertyFlags & wanted)
    kind++;
  VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo request = {TYPE(MEMORY_ALLOCATE_INFO), &flags, needs.size, kind};
  VkDeviceMemory memory;
  MUST(vkAllocateMemory(device, &request, NULL, &memory));
  MUST(vkBindBufferMemory(device, buffer, memory, 0));
  MUST(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, mapping));
  return buffer;
}

static VkDescriptorSet bind_buffer(VkBuffer buffer, size_t size, VkPipelineLayout *pipeline_layout) {
  VkDescriptorPoolSize kinds[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
                                  {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
  VkDescriptorSetLayoutBinding bindings[] = {{0, kinds[0].type, 1, STAGES, NULL},
                                             {1, kinds[1].type, 1, STAGES, NULL}};
  VkDescriptorSetLayoutCreateInfo set_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                              .bindingCount = 2, .pBindings = bindings};
  VkDescriptorSetLayout layout;
  MUST(vkCreateDescriptorSetLayout(device, &set_info, NULL, &layout));
  VkPipelineLayoutCreateInfo info = {
      TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &layout,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &(VkPushConstantRange){STAGES, 0, PUSHED_BYTES}};
  MUST(vkCreatePipelineLayout(device, &info, NULL, pipeline_layout));
  VkDescriptorPoolCreateInfo pool_info = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                          .poolSizeCount = 2, .pPoolSizes = kinds};
  VkDescriptorSetAllocateInfo request = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                         .descriptorSetCount = 1, .pSetLayouts = &layout};
  MUST(vkCreateDescriptorPool(device, &pool_info, NULL, &request.descriptorPool));
  VkDescriptorSet set;
  MUST(vkAllocateDescriptorSets(device, &request, &set));
  VkDeviceSize ranges[] = {size, size < MOST_UNIFORM_BYTES ? size : MOST_UNIFORM_BYTES};
  for (int binding = 0; binding < 2; binding++) {
    VkWriteDescriptorSet write = {
        TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = binding, .descriptorCount = 1,
        .descriptorType = kinds[binding].type,
        .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, ranges[binding]}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  }
  return set;
}

// `settings` ends with a null pointer.
static VkSpecializationInfo *specialize(char **settings) {
  static VkSpecializationMapEntry entries[2 * MOST_CONSTANTS];
  static unsigned long long bits[MOST_CONSTANTS];
  static VkSpecializationInfo info = {0, entries, sizeof bits, bits};
  for (uint32_t id = 0; settings[id]; id++) {
    must(id < MOST_CONSTANTS ? 0 : -1, "too many constants");
    size_t size;
    must(sscanf(settings[id], "%zu:%llu", &size, &bits[id]) - 2, settings[id]);
    entries[info.mapEntryCount++] = (VkSpecializationMapEntry){id, 8 * id, size == 8 ? 4 : size};
    if (size == 8)
      entries[info.mapEntryCount++] = (VkSpecializationMapEntry){id + HIGH_WORD_ID, 8 * id + 4, 4};
  }
  return &info;
}

static VkPipelineShaderStageCreateInfo load(const char *path, VkShaderStageFlagBits kind) {
  static uint32_t words[MOST_BYTES / 4];
  FILE *file = fopen(path, "rb");
  must(file ? 0 : -1, path);
  VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .pCode = words,
                                     .codeSize = fread(words, 1, sizeof words, file)};
  VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = kind,
                                           .pName = "main"};
  MUST(vkCreateShaderModule(device, &module, NULL, &stage.module));
  return stage;
}

static VkPipeline for_compute(const char *path, VkPipelineLayout layout, char **settings) {
  VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
                                      .stage = load(path, VK_SHADER_STAGE_COMPUTE_BIT)};
  info.stage.pSpecializationInfo = specialize(settings);
  VkPipeline pipeline;
  MUST(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

// Points, on one pixel with no attachment.
static VkPipeline for_drawing(const char *vertex, const char *fragment, VkPipelineLayout layout) {
  VkPipelineShaderStageCreateInfo stages[] = {load(vertex, VK_SHADER_STAGE_VERTEX_BIT),
                                              load(fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
  VkVertexInputAttributeDescription attributes[LOCATIONS];
  for (uint32_t at = 0; at < LOCATIONS; at++)
    attributes[at] = (VkVertexInputAttributeDescription){at, 0, VK_FORMAT_R32G32B32A32_UINT, 16 * at};
  VkGraphicsPipelineCreateInfo info = {
      TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .layout = layout, .stageCount = 2, .pStages = stages,
      .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){
          TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = 1,
          .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){0, 16 * LOCATIONS},
          .vertexAttributeDescriptionCount = LOCATIONS, .pVertexAttributeDescriptions = attributes},
      .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
          TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO)},
      .pViewportState = &(VkPipelineViewportStateCreateInfo){
          TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .scissorCount = 1,
          .pViewports = &(VkViewport){0, 0, 1, 1, 0, 1}, .pScissors = &(VkRect2D){{0}, {1, 1}}},
      .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
          TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
      .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
          TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1}};
  VkPipeline pipeline;
  MUST(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static VkCommandBuffer begin(VkPipelineBindPoint point, VkPipeline pipeline, VkPipelineLayout layout,
                             VkDescriptorSet set, const void *pushed) {
  VkCommandBufferAllocateInfo request = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                         .commandBufferCount = 1};
  VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO)};
  MUST(vkCreateCommandPool(device, &pool, NULL, &request.commandPool));
  VkCommandBuffer commands;
  MUST(vkAllocateCommandBuffers(device, &request, &commands));
  VkCommandBufferBeginInfo about = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
  MUST(vkBeginCommandBuffer(commands, &about));
  vkCmdBindPipeline(commands, point, pipeline);
  vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, STAGES, 0, PUSHED_BYTES, pushed);
  return commands;
}

static void draw(VkCommandBuffer commands, VkBuffer vertices) {
  VkRenderingInfo pixel = {TYPE(RENDERING_INFO), .renderArea = {{0}, {1, 1}}, .layerCount = 1};
  vkCmdBeginRendering(commands, &pixel);
  vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});
  vkCmdDraw(commands, 1, 1, 0, 0);
  vkCmdEndRendering(commands);
}

static void submit(VkCommandBuffer commands) {
  VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                             .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &to_host, 0, NULL, 0, NULL);
  MUST(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  VkSubmitInfo work = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
  MUST(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
  MUST(vkQueueWaitIdle(queue));
}

int main(int count, char **arguments) {
  static char input[MOST_BYTES];
  must(count >= 3 ? 0 : -1, "usage: host MODULE GROUPS [BYTES:BITS...]");
  size_t size = fread(input, 1, sizeof input, stdin);
  open_device();
  void *mapping;
  VkPipelineLayout layout;
  VkBuffer buffer = mapped_buffer(size, &mapping);
  VkDescriptorSet set = bind_buffer(buffer, size, &layout);
  memcpy(mapping, input, size);
  VkBufferDeviceAddressInfo which = {TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = buffer};
  memcpy(input, &(VkDeviceAddress){vkGetBufferDeviceAddress(device, &which)}, 8);
  int groups = atoi(arguments[2]);
  VkCommandBuffer commands;
  if (groups > 0) {
    VkPipeline pipeline = for_compute(arguments[1], layout, arguments + 3);
    commands = begin(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline, layout, set, input);
    vkCmdDispatch(commands, groups, 1, 1);
  } else {
    VkPipeline pipeline = for_drawing(arguments[1], arguments[2], layout);
    commands = begin(VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, layout, set, input);
    draw(commands, buffer);
  }
  submit(commands);
  return fwrite(mapping, 1, size, stdout) != size;
}
